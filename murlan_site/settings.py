"""Django settings. Hosts configure the site through the variables in docs/hosting.md."""

import os
import warnings

from murlan_site import data_folder, environment, stores
from murlan_site.mail import read_mail
from murlan_site.public import read_public

os.environ.update(environment.from_file(os.environ))

DATA_DIR = environment.data_dir(os.environ)
data_folder.make_private(DATA_DIR)
MURLAN_PACE = environment.pace()
REDIS_URL = stores.read_redis_url(os.environ)

SECRET_KEY = environment.secret_key(DATA_DIR)
DEBUG = os.environ.get("MURLAN_DEBUG") == "1"
MURLAN_METRICS_TOKEN = environment.metrics_token()

MURLAN_PUBLIC = read_public(os.environ)
MURLAN_PUBLIC_URL = MURLAN_PUBLIC.url
ALLOWED_HOSTS = [".localhost", "127.0.0.1", "[::1]"]
if MURLAN_PUBLIC_URL:
    ALLOWED_HOSTS.append(MURLAN_PUBLIC.host)
    CSRF_TRUSTED_ORIGINS = [MURLAN_PUBLIC_URL]
if MURLAN_PUBLIC.secure:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = MURLAN_PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^metrics$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains, and its preloading, would bind the host's other sites for years.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "murlan_site",
    "daphne",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "accounts",
    "games",
    "games.play",
    "games.ratings",
    "games.table",
    "games.conduct",
    "games.rooms",
    "games.invitations",
    "games.lobby",
    "games.chat",
    "games.clubs",
    "games.tournaments",
    "games.live",
    "games.membership",
    "games.reviews",
    "games.daily",
    "games.profiles",
    "games.moderation",
    "games.moderation.public",
    "murlan_site.owner",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "murlan_site.middleware.content_security_policy",
    "murlan_site.probes.under_any_host_name",
    "games.table.builds.reload_outdated",
    "murlan_site.forms.ActOnceMiddleware",
    "murlan_site.forms.FormerTokenMiddleware",
    "murlan_site.middleware.RenewingSessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "murlan_site.middleware.RateLimitMiddleware",
    "games.moderation.public.bans.BanMiddleware",
]

ROOT_URLCONF = "murlan_site.urls"
ASGI_APPLICATION = "murlan_site.asgi.application"
DAPHNE_WEBSOCKET_MAX_MESSAGE_SIZE = DAPHNE_WEBSOCKET_MAX_FRAME_SIZE = 256 * 1024

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [environment.ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

DATABASES = {"default": stores.read_database(os.environ, DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES = {"default": stores.cache_for(REDIS_URL)}
# In memory of their own, so that no flood of forms pushes a rate limit's count out.
CACHES["outcomes"] = CACHES["default"] | {
    "LOCATION": REDIS_URL or "outcomes",
    "OPTIONS": {"MAX_ENTRIES": 5000},
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "accounts.passwords.NotOwnNameValidator"},
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
# Links that confirm an address last as long.
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60
# A guest is nothing but a session, so it lasts, counted from the latest visit.
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60

ACCOUNT_ADAPTER = "games.membership.guests.SeatKeepingAdapter"
ACCOUNT_FORMS = {"login": "accounts.forms.LoginForm", "signup": "accounts.forms.SignupForm"}
# allauth knows names only; accounts/addresses.py looks after email.
ACCOUNT_LOGIN_METHODS = {"username"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_SESSION_REMEMBER = True
# A family or a café shares one address, so these are wide. accounts/passwords.py counts by name.
ACCOUNT_RATE_LIMITS = {
    "signup": "240/m/ip",
    "login": "360/m/ip",
    "login_failed": "240/m/ip",
}

_mail = read_mail(os.environ)
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if _mail.host else 'console'}.EmailBackend"
EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
EMAIL_USE_SSL, EMAIL_USE_TLS = _mail.implicit_tls, not _mail.implicit_tls
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = _mail.sender

LANGUAGE_CODE = "en"
# A new one also belongs in PLURAL_FORMS (scripts/catalogues), scripts/weigh, deploy/nginx.conf's
# page, the patterns of games/table/templatetags/dates.py and the reserved names in accounts.names.
LANGUAGES = [("sq", "Shqip"), ("en", "English"), ("it", "Italiano"), ("de", "Deutsch")]
LOCALE_PATHS = [environment.PACKAGE_DIR / "locale"]
TIME_ZONE = "UTC"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / data_folder.STATIC
STATICFILES_DIRS = [environment.ASSET_DIR / "static"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "murlan_site.storage.StaticStorage"},
}
# WhiteNoise hands Django small files as plain iterators, which is harmless under ASGI.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")
# Under runserver nothing is collected, and the files are served from their sources.
warnings.filterwarnings("ignore", "No directory at", module="django.core.handlers.base")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "logging.Formatter" if DEBUG else "murlan_site.logs.DiscreetFormatter",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        },
    },
    "filters": {"health": {"()": "murlan_site.logs.WithoutHealthChecks"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain"},
        "owner": {"class": "murlan_site.owner.errors.Handler", "level": "ERROR"},
    },
    "root": {"handlers": ["console", "owner"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "INFO" if DEBUG else "WARNING"},
        "django.request": {"level": "WARNING" if DEBUG else "ERROR", "filters": ["health"]},
    },
}
