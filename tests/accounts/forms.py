"""The account forms, as a browser posts them."""

PASSWORD = "tre maç e dy kupa"


def sign_up(client, name, password=PASSWORD, **fields):
    return client.post("/accounts/signup/", {"username": name, "password1": password, **fields})


def log_in(client, name, password=PASSWORD, **fields):
    return client.post("/accounts/login/", {"login": name, "password": password, **fields})


def logged_in_as(client):
    return client.get("/").wsgi_request.user.get_username() or None
