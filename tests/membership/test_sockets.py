import pytest

from tests.accounts.forms import PASSWORD


@pytest.mark.parametrize("page", ["password", "delete"])
def test_a_new_password_or_deletion_ends_the_sockets_of_other_devices(table, visit, page):
    phone, laptop, code = table[0], visit(), table[0].code
    phone.post("/accounts/signup/", username=f"Ana.{code}", password1=PASSWORD)
    laptop.post("/accounts/login/", login=f"Ana.{code}", password=PASSWORD)
    line = phone.connect(code)
    assert line.hand
    laptop.post(f"/accounts/settings/{page}/", password=PASSWORD, new_password="katër asa")
    assert (line.refusal(), line.hand) == ("session_ended", [])
