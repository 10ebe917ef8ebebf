from django.apps import AppConfig


class InvitationsConfig(AppConfig):
    name = "games.invitations"

    def ready(self) -> None:
        from accounts import dossiers  # noqa: PLC0415
        from games.invitations.dossier import Invitations  # noqa: PLC0415 (and the expiry's chore)

        dossiers.register(Invitations())
