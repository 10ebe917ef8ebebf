import pytest
from django.utils import timezone

from accounts.models import User
from murlan_site.owner import errors, journal
from tests.accounts.test_smtp import certificate, use_smtp  # noqa: F401


@pytest.fixture(autouse=True)
def _forget_earlier_tests():
    errors.unsaved(take=True)
    journal._saved.update(journal._measured() - journal._saved)


@pytest.fixture
def now():
    return timezone.now()


@pytest.fixture
def admin(db, client):
    client.force_login(User.objects.create_superuser("Era", "era@x.example"))
    return client
