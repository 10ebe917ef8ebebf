"""Static files with hashed names and compressed copies."""

from whitenoise.storage import CompressedManifestStaticFilesStorage


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    # Our ES modules import one another by name, so their imports need the hashes too. Django's
    # own switch for this also rewrites other packages' scripts, and fails on htmx's.
    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("js/*.js", ((r'(?P<matched>"(?P<url>\.\.?/[\w/-]+\.js)")', '"%(url)s"'),)),
    )
