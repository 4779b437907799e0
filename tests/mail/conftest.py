from tests.support.servers import dovecot, embedded, servers  # noqa: F401
