"""Sources of power that follow one known curve: a sysfs tree, a meter that speaks HTTP, and a BMC that speaks IPMI."""

import base64
import json
import math
import socket
import struct
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USER, PASSWORD, TOKEN = "lab", "Tr0ub4dor '$(x)", "c0rrecth0rse"
PERIOD = 20
# Each zone's name, share of the curve, and limit in joules. All wrap within seconds, and none as another does.
ZONES = {
    "intel-rapl:0": ("package-0", 0.30, 211),
    "intel-rapl:0:0": ("core", 0.20, 157),
    "intel-rapl:0:1": ("dram", 0.05, 43),
    "intel-rapl:1": ("package-1", 0.25, 263),
    "intel-rapl:1:0": ("dram", 0.04, 37),
    "intel-rapl-mmio:0": ("package-0", 0.30, 211),
}
SHARES = {"package": 0.55, "core": 0.20, "dram": 0.09, "hwmon_power_meter_power1": 0.9, "hwmon_acme_esocket0": 0.5}
SHARES |= {"wall": 1, "bmc": 1}


def watts(moment):
    return 200 + 80 * math.sin(2 * math.pi * moment / PERIOD)


def joules(moment):
    return 200 * moment - 80 * PERIOD / (2 * math.pi) * math.cos(2 * math.pi * moment / PERIOD)


class Rig:
    """`mood` is what is wrong with the meter and the counters, or None."""

    def __init__(self, directory):
        self.sysfs, self.mood = directory / "it's $(sys)", lambda: None
        self._began, self._stopping = time.time(), threading.Event()
        for zone, (name, __, limit) in ZONES.items():
            self._write(f"powercap/{zone}/name", name)
            self._write(f"powercap/{zone}/max_energy_range_uj", limit * 10**6)
        self._write("hwmon/hwmon3/device/name", "power_meter")
        self._write("hwmon/hwmon3/device/power1_average_interval", 4)
        # The mean of five minutes, as some servers give it, and one that does not say of how long.
        self._write("hwmon/hwmon5/name", "slow")
        self._write("hwmon/hwmon5/device/power1_average_interval", 300_000)
        for name in ("device/power1_average", "power2_average"):
            self._write(f"hwmon/hwmon5/{name}", 110 * 10**6)
        self._write("hwmon/hwmon4/name", "acme")
        self._write("hwmon/hwmon4/energy1_label", "Esocket0")
        for cpu, kilohertz in enumerate((2_000_000, 3_000_000)):
            self._write(f"../devices/system/cpu/cpufreq/policy{cpu}/scaling_cur_freq", kilohertz)
        self._update()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _meter_of(self))
        for work in (self._server.serve_forever, self._drive):
            threading.Thread(target=work, daemon=True).start()
        with socket.socket(type=socket.SOCK_DGRAM) as free:
            free.bind(("127.0.0.1", 0))
            self.bmc_port = free.getsockname()[1]
        self._bmc = subprocess.Popen([sys.executable, __file__, str(self.bmc_port)], stdout=subprocess.PIPE)
        assert self._bmc.stdout.readline() == b"listening\n"

    @property
    def variables(self):
        return {
            "monitor_sysfs": str(self.sysfs),
            "monitor_meter_interval": 0.5,
            "monitor_meter_url": f"http://127.0.0.1:{self._server.server_port}/status?key={TOKEN}",
            "monitor_meter_json": "meters[1].power",
            "monitor_meter_user": USER,
            "monitor_meter_password": PASSWORD,
            "monitor_bmc_address": "127.0.0.1",
            "monitor_bmc_options": f"-p {self.bmc_port} -C 3",
            "monitor_bmc_user": USER,
            "monitor_bmc_password": PASSWORD,
        }

    def stop(self):
        self._stopping.set()
        self._server.shutdown()
        self._bmc.kill()
        self._bmc.communicate()

    def _drive(self):
        while not self._stopping.wait(0.004):
            self._update()

    def _update(self):
        now, mood = time.time(), self.mood()
        used = joules(now) - joules(self._began)
        for zone, (name, share, limit) in ZONES.items():
            if not (mood == "stalled" and name == "dram"):
                value = "n/a" if mood == "rubbish" and name == "package-1" else int(share * used % limit * 1e6)
                self._write(f"powercap/{zone}/energy_uj", value)
        self._write("hwmon/hwmon3/device/power1_average", int(0.9 * watts(now) * 1e6))
        self._write("hwmon/hwmon4/energy1_input", 0 if mood else int(0.5 * used * 1e6))

    def _write(self, name, value):
        path = self.sysfs / "class" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_name("new").write_text(f"{value}\n")
        path.with_name("new").replace(path)


def _meter_of(rig):
    login = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()

    class Meter(BaseHTTPRequestHandler):
        def do_GET(self):
            while rig.mood() == "stalled":
                time.sleep(0.05)
            power = f"no {self.path} for {PASSWORD}" if rig.mood() == "rubbish" else watts(time.time())
            self.send_response(200 if self.headers["Authorization"] == login and TOKEN in self.path else 401)
            self.end_headers()
            self.wfile.write(json.dumps({"meters": [{"power": 5}, {"power": power}]}).encode())

        def log_message(self, *__):
            pass

    return Meter


def _serve_bmc(port):
    from pyghmi.ipmi.bmc import Bmc

    class PowerBmc(Bmc):
        def handle_raw_request(self, request, session):
            if (request["netfn"], request["command"]) != (0x2C, 0x02):
                return super().handle_raw_request(request, session)
            # DCMI's Get Power Reading: now, least, most, mean, the time, the period in ms, and that it is on.
            reading = struct.pack("<B4H2IB", 0xDC, round(watts(time.time())), 1, 999, 7, int(time.time()), 1000, 0x40)
            return session.send_ipmi_response(data=list(reading))

    bmc = PowerBmc({USER: PASSWORD}, port=port, address="127.0.0.1")
    print("listening", flush=True)
    bmc.listen()


if __name__ == "__main__":
    _serve_bmc(int(sys.argv[1]))
