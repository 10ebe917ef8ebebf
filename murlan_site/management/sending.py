"""Writing to a socket at once."""

from twisted.internet.tcp import Connection


def send_now(transport: object, data: bytes) -> bytes:
    """Hand the kernel what it will take, and return the rest.

    Twisted would buffer it, ask to be told when the socket can be written to, and cancel that
    again a turn of the loop later, which costs more than the writing.
    """
    if not isinstance(transport, Connection) or not transport.connected or transport.TLS:
        return data
    if transport.dataBuffer or transport._tempDataBuffer:
        return data
    sent = transport.writeSomeData(data)
    # After an error, the usual way finds the connection lost.
    return data[sent:] if isinstance(sent, int) else data
