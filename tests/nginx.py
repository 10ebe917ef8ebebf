"""deploy/nginx.conf in a real nginx, with only its names, ports and paths changed."""

import re
import shutil
import socket
from contextlib import suppress
from pathlib import Path

from tests.accounts.smtp import write_certificate
from tests.server import free_port
from tests.services import NotInstalledError, _Service

SHIPPED = Path(__file__).parent.parent / "deploy" / "nginx.conf"
NAME = "murlan.localhost"


class Nginx(_Service):
    def __init__(self):
        self.program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
        if self.program is None:
            raise NotInstalledError("nginx is missing: apt install nginx-light")
        super().__init__()
        self.url = f"https://{NAME}:{self.port}"
        self.upstream_port = None

    def command(self):
        self.folder.chmod(0o755)  # Its workers may run as another user.
        write_certificate(self.folder / "tls.pem")
        site = SHIPPED.read_text()
        for shipped, own in {
            r" *listen \[::\].*\n": "",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "server 127.0.0.1:8000": f"server 127.0.0.1:{self.upstream_port}",
            "/etc/letsencrypt/[^;]+": "tls.pem",
            "/var/log/nginx/error.log": "stderr",
            "murlan.example.org": NAME,
        }.items():
            site, count = re.subn(shipped, own, site)
            assert count, shipped
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {kind};\n" for kind in kinds)
        configuration = self.folder / "nginx.conf"
        configuration.write_text(f"daemon off; pid pid; events {{}} http {{\n{scratch}{site}}}")
        return [self.program, "-p", self.folder, "-e", "stderr", "-c", configuration]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 5):
            return True
        return False
