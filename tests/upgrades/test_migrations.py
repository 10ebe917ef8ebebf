"""What any later migration must leave as it was."""

import pytest
from django.db import IntegrityError, connection, migrations, models, transaction
from django.db.migrations.loader import MigrationLoader

from accounts.models import Player
from games.moderation.audit import Warrant
from games.moderation.models import Act
from tests.play.games import NOW, person

pytestmark = pytest.mark.django_db(transaction=True)


def add_and_remove_a_field(app, model):
    """With a default, so that SQLite makes the table anew."""
    migration = migrations.Migration("9999_later", app)
    migration.operations = [migrations.AddField(model, "later", models.IntegerField(default=7))]
    state = MigrationLoader(connection).project_state()
    for change in (migration.apply, migration.unapply):
        with connection.schema_editor() as editor:
            change(state.clone(), editor)


@pytest.mark.parametrize("others", [0, 2])
def test_a_deleted_players_id_is_never_given_again(others):
    *_, newest = (person().pk for _ in range(others + 1))
    Player.objects.filter(pk=newest).delete()
    add_and_remove_a_field("accounts", "player")
    assert person().pk == newest + 1


@pytest.mark.parametrize("change", ["DELETE FROM {}", "UPDATE {} SET reason = ''"])
def test_the_audit_log_stays_append_only(change):
    with transaction.atomic():
        Warrant(None, "Noise", NOW).log(Act.LOCK)
    add_and_remove_a_field("moderation", "auditentry")
    with pytest.raises(IntegrityError, match="append-only"):
        connection.cursor().execute(change.format("moderation_auditentry"))
