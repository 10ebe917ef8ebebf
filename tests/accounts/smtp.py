"""A mail server on loopback, which speaks only over TLS."""

import ipaddress
import socketserver
import ssl
import threading
from base64 import b64decode
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def write_certificate(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=Murlan tests")
    day, loopback = timedelta(days=1), x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([loopback]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + certificate.public_bytes(pem))


class _Conversation(socketserver.BaseRequestHandler):
    def handle(self):
        self.lines = self.request.makefile("rb")
        with suppress(OSError):
            if self.server.implicit_tls:
                self.secure()
            self.say("220 ready")
            while line := self.lines.readline():
                self.answer(*line.split())
        self.request.close()

    def answer(self, verb, *words):
        verb = verb.upper()
        if verb == b"EHLO":
            self.say("250-hello\r\n250-STARTTLS\r\n250 AUTH PLAIN")
        elif verb == b"STARTTLS":
            self.say("220 go on")
            self.secure()
        elif not isinstance(self.request, ssl.SSLSocket):
            self.say("530 TLS first")
        elif verb in self.server.refuses:
            self.say(f"{self.server.refuses[verb]} not for era@x.example")
        elif verb == b"AUTH":
            self.server.login = b64decode(words[1]).decode().split("\0")[1:]
            self.say("235 welcome")
        elif verb == b"DATA":
            self.say("354 go on")
            text = b"".join(iter(self.lines.readline, b".\r\n"))
            self.server.mails.append(message_from_bytes(text, policy=policy.default))
            self.say("250 kept")
        else:
            self.say("221 bye" if verb == b"QUIT" else "250 fine")

    def say(self, text):
        self.request.sendall(f"{text}\r\n".encode())

    def secure(self):
        self.request = self.server.tls.wrap_socket(self.request, server_side=True)
        self.lines = self.request.makefile("rb")


@contextmanager
def mail_server(certificate, *, implicit_tls, refuses=None):
    """`refuses` gives the code with which to answer a verb."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Conversation) as server:
        server.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        server.tls.load_cert_chain(certificate)
        server.implicit_tls, server.mails, server.daemon_threads = implicit_tls, [], True
        server.refuses = refuses or {}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
