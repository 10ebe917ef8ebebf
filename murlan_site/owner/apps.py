from django.apps import AppConfig


class OwnerConfig(AppConfig):
    name = "murlan_site.owner"

    def ready(self) -> None:
        from accounts import mail  # noqa: PLC0415
        from murlan_site.owner import census, journal  # noqa: F401, PLC0415 (their chores)

        mail.tried.connect(journal.note_mail)
