"""The keys of a private cluster, which only the process that makes them and its forks have."""

from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_NAME = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "snvc")])
_PEM = serialization.Encoding.PEM


def settings() -> dict[str, object]:
    """Dask's settings for a new key and its self-signed certificate, which every role shares.

    `Security.temporary` would make an RSA key, which takes up to a tenth of a second.
    """
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    unsigned = x509.CertificateBuilder(
        issuer_name=_NAME,
        subject_name=_NAME,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=now - timedelta(days=1),
        not_valid_after=now + timedelta(days=365),
    )
    certificate = unsigned.sign(key, hashes.SHA256()).public_bytes(_PEM).decode()
    secret = key.private_bytes(
        _PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    pair = {"cert": certificate, "key": secret.decode()}
    roles = dict.fromkeys(("client", "scheduler", "worker"), pair)
    return {
        "distributed.comm.require-encryption": True,
        "distributed.comm.tls.ca-file": certificate,
        **{f"distributed.comm.tls.{role}": value for role, value in roles.items()},
    }
