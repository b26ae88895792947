"""Which files hold data, and in which format. Importing this loads no parser."""

from enum import StrEnum


class Format(StrEnum):
    TOML = "toml"
    JSON = "json"
    """With or without comments and trailing commas."""
    YAML = "yaml"
    XML = "xml"
    HCL = "hcl"


# Raise this when a change to a reader changes any fingerprint.
_ALGORITHM = 1

# XHTML, SVG and XSLT are left out: they hold prose, in which the spaces between elements are part of the text.
_ENDINGS = {
    Format.TOML: "toml",
    Format.JSON: "json jsonc avsc code-workspace jsonld slnf webmanifest",
    Format.YAML: "yaml yml cff",
    Format.XML: """xml csproj fsproj vbproj vcxproj sqlproj proj props targets nuspec pubxml resx ruleset runsettings
        slnx pom plist entitlements wsdl xsd""",
    Format.HCL: "hcl tf tfvars tfbackend tofu nomad",
}
_NAMES = {
    Format.TOML: "Cargo.lock Pipfile Gopkg.lock pdm.lock poetry.lock uv.lock",
    Format.JSON: """.babelrc .eslintrc .jshintrc .nycrc .swcrc .watchmanconfig Package.resolved Pipfile.lock bun.lock
        composer.lock deno.lock flake.lock .renovaterc""",
    # The last three may also be JSON, which YAML includes.
    Format.YAML: """.clang-format .clang-tidy .clangd .condarc .yamllint Chart.lock Podfile.lock pixi.lock pubspec.lock
        .prettierrc .releaserc .stylelintrc""",
    Format.XML: "app.config nuget.config packages.config web.config phpunit.xml.dist phpcs.xml.dist",
    Format.HCL: ".terraformrc",
}
_BY_ENDING = {ending: format for format, endings in _ENDINGS.items() for ending in endings.split()}
_BY_NAME = {name.lower(): format for format, names in _NAMES.items() for name in names.split()}


def format_of(path: str) -> Format | None:
    name = path.rpartition("/")[2].lower()
    _, dot, ending = name.rpartition(".")
    if dot and ending in _BY_ENDING:
        return _BY_ENDING[ending]
    return _BY_NAME.get(name)


def version(format: Format) -> str:
    """What stands before the colon in this format's fingerprints. Those of two versions cannot be compared."""
    return f"{_ALGORITHM}-{format}"
