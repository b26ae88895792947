"""One small file of each format, with the forms that real ones have."""

from haft.syntax.formats.document import read
from haft.syntax.formats.names import Format

SAMPLES = {
    Format.TOML: """\
# A crate.
[package]
name = "shop"
released = 2027-01-02
description = '''
  A café's till.
'''

[dependencies]
serde = { version = "1.0", features = ["derive"] }
redis.version = "0.25" # pinned
log = "0.4"
redis.optional = true

[[bin]]
name = "till"

[dependencies.automerge]
version = "0.5"
weights = [1, 2.5, 0x10]
""",
    Format.JSON: """\
{
  "name": "café",
  "private": true,
  "dependencies": {
    "@types/node": "^26.0.0",
    "lodash.get": "4.4.2"
  },
  "imports": { "#db": "./db.js" },
  "files": ["dist", "a \\"b\\""],
  "limits": [60, 2.5, null]
}
""",
    Format.YAML: """\
# Café.
base: &base
  ttl: 60
  debug: no
spring:
  <<: *base
  cache.ttl: 300
  debug: true
jobs:
  build:
    steps:
      - uses: checkout@v5 # pinned
      - run: |
          make
          make "test"

      - { name: 'last', python: 3.10 }
    limits: *base
""",
    Format.XML: """\
<?xml version="1.0"?>
<project xmlns="urn:pom">
  <!-- Café. -->
  <properties>
    <encoding since="2"
              strict="yes">UTF-8</encoding>
  </properties>
  <dependencies>
    <dependency><id>redis</id><version>1</version></dependency>
    <dependency><id>log</id><version>2</version></dependency>
  </dependencies>
  <about>A <b>small</b> shop &amp; till</about>
</project>
""",
    Format.HCL: """\
# Café.
resource "aws_db_instance" "main" {
  engine = "postgres"
  count  = var.large ? 3 : -2
  name   = "db ${var.stage} one"
  tags   = { team = "shop", sizes = [1, 2.5] }

  ingress {
    port = 80
  }
  ingress {
    port = 443
  }
}

resource "aws_db_instance" "copy" {
  policy = <<EOT
  allow ${var.who}
EOT
  zones  = [for zone in var.zones : upper(zone) if zone != null]
}
""",
}


def document(format, text=None):
    return read(Format(format), (SAMPLES[format] if text is None else text).encode())
