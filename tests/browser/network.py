"""A relay between a browser and the server, on loopback, that counts bytes and can go silent."""

import select
import socket
import threading
from contextlib import suppress


class Network:
    def __init__(self, server_port):
        self._server_port = server_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._listener.settimeout(0.05)
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.transferred = 0
        self._up = True
        self._era = 0
        self._closed = threading.Event()
        self._counting = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._closed.set()

    def drop(self):
        """Lose every byte from now on, with no word to either end."""
        self._up = False
        self._era += 1

    def restore(self):
        """Carry new connections. The old ones stay dead, as after a change of mast."""
        self._up = True

    def _accept(self):
        with self._listener:
            while not self._closed.is_set():
                with suppress(TimeoutError):
                    client, _ = self._listener.accept()
                    era = self._era if self._up else None
                    threading.Thread(target=self._relay, args=(client, era), daemon=True).start()

    def _relay(self, client, era):
        address = ("127.0.0.1", self._server_port)
        with suppress(OSError), client, socket.create_connection(address) as server:
            other_end = {client: server, server: client}
            while not self._closed.is_set():
                for end in select.select(list(other_end), [], [], 0.05)[0]:
                    data = end.recv(65536)
                    if not data and (era == self._era or end is client):
                        return
                    if not data:
                        del other_end[end]
                    elif era == self._era:
                        with self._counting:
                            self.transferred += len(data)
                        other_end[end].sendall(data)
