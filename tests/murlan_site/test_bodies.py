from http.client import HTTPConnection

from murlan_site.management.protocols import LARGEST_BODY


def test_a_large_body_is_refused_in_the_readers_language_before_any_of_it_is_sent(server):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=10)
    headers = {"Content-Length": str(LARGEST_BODY + 1), "Accept-Language": "it"}
    connection.request("POST", "/games/import/", headers=headers)
    response = connection.getresponse()
    assert (response.status, "troppo grande" in response.read().decode()) == (413, True)


def test_a_body_of_unknown_length_is_refused_once_it_is_too_large(server):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=10)
    connection.request("POST", "/play/", body=iter([b"x" * (LARGEST_BODY // 4)] * 5))
    assert connection.getresponse().status == 413
