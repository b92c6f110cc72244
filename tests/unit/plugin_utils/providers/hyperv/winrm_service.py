"""A WinRM service on loopback for Ansible's real connections psrp and winrm. Every script answers `@done`.

As on Windows, NTLM authenticates a socket and not a request. So a message that was encrypted for one socket gets the
status 400 on any other.
"""

import base64
import re
import socket
import struct
import threading
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import spnego
from pypsrp.encryption import WinRMEncryption

SHELL = "http://schemas.microsoft.com/wbem/wsman/1/windows/shell"
ENVELOPE = (
    '<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope" '
    'xmlns:a="http://schemas.xmlsoap.org/ws/2004/08/addressing" '
    'xmlns:x="http://schemas.xmlsoap.org/ws/2004/09/transfer" '
    f'xmlns:w="http://schemas.dmtf.org/wbem/wsman/1/wsman.xsd" xmlns:rsp="{SHELL}">'
    "<s:Header><a:RelatesTo>{message}</a:RelatesTo></s:Header><s:Body>{body}</s:Body></s:Envelope>"
)
BOUNDARY = "Encrypted Boundary"
# Types of message in PowerShell's remoting protocol.
CAPABILITY, POOL_STATE, PIPELINE_OUTPUT, PIPELINE_STATE = 0x10002, 0x21005, 0x41004, 0x41006


class WinRMService(ThreadingHTTPServer):
    """It takes the logins in the file $NTLM_USER_FILE. While `refused` names an action, that gets the status 500."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Socket)
        self.sockets, self.refused = [], set()
        self.open_shells = self.scripts = 0
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def drop_sockets(self):
        """Do what Windows does after two idle minutes."""
        for each in self.sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def answer(self, action, request):
        """Return the body of the answer to one request."""
        if action == "Create":
            self.open_shells += 1
            selector = f'<w:SelectorSet><w:Selector Name="ShellId">{uuid.uuid4()}</w:Selector></w:SelectorSet>'
            return f"<x:ResourceCreated><a:ReferenceParameters>{selector}</a:ReferenceParameters></x:ResourceCreated>"
        if action == "Command":
            self.scripts += 1
            return f"<rsp:CommandResponse><rsp:CommandId>{uuid.uuid4()}</rsp:CommandId></rsp:CommandResponse>"
        if action == "Receive":
            output = base64.b64encode(_output_for(request)).decode()
            return (
                f'<rsp:ReceiveResponse><rsp:Stream Name="stdout">{output}</rsp:Stream>'
                f'<rsp:CommandState State="{SHELL}/CommandState/Done"><rsp:ExitCode>0</rsp:ExitCode>'
                "</rsp:CommandState></rsp:ReceiveResponse>"
            )
        if action == "Delete":
            self.open_shells -= 1
        return ""


class _Socket(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        super().setup()
        self.server.sockets.append(self.connection)
        self._ntlm = spnego.server(options=spnego.NegotiateOptions.use_negotiate)

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not body:
            self._log_in()
        elif not self._ntlm.complete:
            self._send(400)
        else:
            self._serve(body)

    def _log_in(self):
        token = base64.b64decode(self.headers.get("Authorization", "").partition(" ")[2])
        challenge = base64.b64encode((token and self._ntlm.step(token)) or b"").decode()
        self._send(200 if self._ntlm.complete else 401, {"WWW-Authenticate": f"Negotiate {challenge}".strip()})

    def _serve(self, body):
        encryption = WinRMEncryption(self._ntlm, WinRMEncryption.SPNEGO)
        request = encryption.unwrap_message(body, BOUNDARY).decode()
        action = re.search(r":Action[^>]*>[^<]*/(\w+)<", request)[1]
        if action in self.server.refused:
            self._send(500)
            return
        message = re.search(r":MessageID[^>]*>([^<]*)<", request)[1]
        answer = ENVELOPE.format(message=message, body=self.server.answer(action, request))
        kind, encrypted = encryption.wrap_message(answer.encode())
        self._send(200, {"Content-Type": f'{kind};protocol="{encryption.protocol}";boundary="{BOUNDARY}"'}, encrypted)

    def _send(self, status, headers=None, body=b""):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *__):
        pass


def _output_for(request):
    """Return a command's output for winrm. For psrp, say that the runspace is open, or that the script has ended."""
    if f"{SHELL}/cmd" in request:
        return b"@done\r\n"
    if "CommandId" not in request:
        names = ("protocolversion", "PSVersion", "SerializationVersion")
        versions = _object("".join(f'<Version N="{name}">2.3</Version>' for name in names))
        return _fragment(CAPABILITY, versions) + _fragment(POOL_STATE, _object('<I32 N="RunspaceState">2</I32>'))
    completed = _object('<I32 N="PipelineState">4</I32>')
    return _fragment(PIPELINE_OUTPUT, "<S>@done</S>") + _fragment(PIPELINE_STATE, completed)


def _object(properties):
    return f'<Obj RefId="0"><MS>{properties}</MS></Obj>'


def _fragment(kind, xml):
    """Return a message to the client, with no ids, as one fragment that is both its first and its last."""
    message = struct.pack("<II32x", 1, kind) + xml.encode()
    return struct.pack(">QQBI", kind, 0, 3, len(message)) + message
