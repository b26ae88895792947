"""What has to be known to tell a library's name from a word, and to find the package behind it."""


def _words(*rows: str) -> frozenset[str]:
    return frozenset(" ".join(rows).split())


FILLERS = _words(
    "core api client clients sdk lib library bom all starter js ts py python rs go golang java net dotnet node rails",
    "ruby php microsoft extensions aspnetcore abstractions driver connector j rules framework runtime cli binary",
)
"""Words of a package's name that prose leaves out."""

ADD_ONS = _words("lint linter plugin plugins loader preset theme stubs")
"""A package with such a word in its name serves the project that it is named after, and is no part of it."""

ALIASES = {
    "postgres": "postgresql",
    "mongo": "mongodb",
    "mssql": "sqlserver",
    "mssqlserver": "sqlserver",
    "efcore": "entityframeworkcore",
    "entityframework": "entityframeworkcore",
    "antdesign": "antd",
    "materialui": "mui",
    "tailwind": "tailwindcss",
    "otel": "opentelemetry",
    "rubyonrails": "rails",
    "drf": "djangorestframework",
    "protocolbuffers": "protobuf",
    "junit5": "junitjupiter",
    "cdk": "awscdk",
    "sklearn": "scikitlearn",
    "pytorch": "torch",
    "chroma": "chromadb",
}
"""Other keys for one thing."""

SERVERS = {
    "postgresql": _words("postgresql postgres pg pgx pq npgsql psycopg asyncpg"),
    "mysql": _words("mysql pymysql mysqlclient mysqlconnector aiomysql"),
    "mariadb": _words("mariadb"),
    "sqlite": _words("sqlite rusqlite aiosqlite"),
    "sqlserver": _words("sqlserver mssql sqlclient"),
    "mongodb": _words("mongodb mongo mongoose pymongo mongoid"),
    "redis": _words("redis ioredis jedis lettuce redisson stackexchangeredis"),
    "kafka": _words("kafka kafkajs rdkafka sarama aiokafka"),
    "rabbitmq": _words("rabbitmq amqp amqplib pika bunny lapin"),
    "elasticsearch": _words("elasticsearch"),
    "opensearch": _words("opensearch"),
    "influxdb": _words("influxdb"),
    "cassandra": _words("cassandra gocql"),
    "dynamodb": _words("dynamodb"),
    "memcached": _words("memcached pymemcache dalli"),
    "swagger": _words("swagger swashbuckle springdoc nswag"),
    "prometheus": _words("prometheus"),
}
"""For a server or a tool, the words that its drivers have in their names."""

FRAMEWORKS = {
    "package.json": {"vue": "vue", "react": "react", "svelte": "svelte", "angular": "@angular/core"},
    "pyproject.toml": {"django": "django", "flask": "flask", "fastapi": "fastapi"},
}
"""By the name of their manifest, the packages that are known even if no manifest has ever had them."""

ORDINARY = _words(
    "a about access account action actions active adapter admin agent agents all an analytics analyzer and annotation",
    "annotations any api app application architecture archive arrow as assert assets async audit auth authentication",
    "authorization auto automatic backend backoff base basic batch be bean binary black bootstrap bridge browser",
    "buffer build builder bundle bus business by bytes cache caching call case chain chart check class clean cli",
    "client clock cloud cluster code collections color colors command commands common commons compiler component",
    "components compression concurrency config configuration connection connector console constructs container",
    "containers context contract contracts control cookie cookies copy core coverage cron cross crypto cryptography",
    "custom data database date db debug decimal default dependency design dev development diff directory discard",
    "distributed doc docs document domain driver dynamic edge editor either email embed encoding engine entity env",
    "environment error errors event events exception express extension extensions factory fast feature fetch field",
    "file files filter find first flow for form format forms framework from front frontend function future futures",
    "gateway generator get glob global graph group handler hash health helper history hook hooks host hosting icons",
    "id identity image immutable import in index infra infrastructure init input install integration interface",
    "internal is it job jobs key language launcher layer lazy library license link lint list listen loader local lock",
    "log logger logging mail main management manager map mapper markdown material media memory message messaging meta",
    "metadata metrics middleware migrate migration migrations mock model models module modules monitor monitoring",
    "motion multi name native network new next no not notification notifications notify object of on one open option",
    "options or order ordered orm output package packaging page pagination parallel parent parse parser path pattern",
    "performance persistence pipeline plane platform plugin plugins policy pool port process processor project",
    "property protocol provider proxy public query queue random range rate read reference regex registry release",
    "remote render report repository request requests resource response rest result retry route router routing rule",
    "rules runner runtime scheduler schema scope script sdk search secret secrets security select semantic",
    "serialization server service services session set settings shared shell simple snapshot socket solid source spec",
    "specification split stack standard start state static status storage store stream streams strict string strong",
    "structure style support sync system table task tasks template templates test testing tests text the thread time",
    "timeout to token tool toolkit tools trace tracing transaction transform tree type typed types typing ui unit up",
    "update upload use user util utils validation validator value vault verify version view walk watch web webhook",
    "wheel with worker workflow workspace wrapper",
    # Formats, protocols, platforms and vendors, which a decision names without choosing a package.
    "adr aes amazon android aspnet aspnetcore aws azure base64 bun css csv docker dotnet gcp git github gitlab go",
    "google govuk gradle grpc hmac html http https jakarta java javascript javax jdbc json jsonld jsonschema jwt",
    "kotlin kubernetes linux maven mcp microsoft mqtt net node nodejs npm oauth oauth2 oidc openapi pdf php pip",
    "python rsa ruby rust s3 sha2 spi sql ssh ssl tls toml url uuid websocket windows ws xml yaml zip",
)
"""Some package has each of these for its name, or starts with it. In prose it is most likely just the word."""

OFTEN_CHOSEN = _words("arrow black bootstrap express next requests tracing")
"""Ordinary words that are also the names of libraries which decisions are often about."""
