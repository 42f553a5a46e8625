"""Headless Chromium and Firefox, each with one tab, behind one interface."""
import atexit
import base64
import json
import os
import re
import select
import shutil
import socket
import struct
import subprocess
import time

import pytest

# The shell is the same engine with no browser around it, and takes far less CPU.
CHROMIUM = (shutil.which("chromium-headless-shell") or shutil.which("chromium")
            or shutil.which("chromium-browser"))
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE = 120  # seconds
# Each key's code in Chromium, and its character in WebDriver.
KEYS = {"Tab": (9, "\ue004"), "Enter": (13, "\ue006"), "Escape": (27, "\ue00c"),
        "ArrowLeft": (37, "\ue012"), "ArrowUp": (38, "\ue013"), "ArrowRight": (39, "\ue014"),
        "ArrowDown": (40, "\ue015")}
# A page hears of a new fragment some time after the address has it, and may then fetch more.
SETTLED = """() => {
    let heard = location.href, pending = 0;
    addEventListener('hashchange', event => { heard = event.newURL; });
    const watch = (owner, name, after = () => {}) => {
        const plain = owner[name];
        owner[name] = function (...given) {
            const result = plain.apply(this, given);
            after(result);
            return result;
        };
    };
    const count = promise => { pending++; promise.catch(() => {}).then(() => pending--); };
    watch(window, 'fetch', count);
    for (const name of ['text', 'json']) watch(Response.prototype, name, count);
    for (const name of ['pushState', 'replaceState'])
        watch(History.prototype, name, () => { heard = location.href; });
    window.settled = async () => {
        do await new Promise(done => setTimeout(done)); while (heard !== location.href || pending);
    };
}"""


class Tab:
    """`problems` gathers the page's errors and console messages, and `requests` its URLs."""

    def __init__(self):
        self.problems, self.requests, self.calls = [], [], 0
        self.has_touch = False

    def call(self, method, **parameters):
        self.calls += 1
        self.send({"id": self.calls, "method": method, "params": parameters})
        while (message := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in message, message
        return message["result"]

    def way_to(self, url):
        """The addresses that load the page anew, even if only its fragment differs."""
        document, mark, _ = url.partition("#")
        # The page that is left must not note its place while the browser is on its way.
        here = self.run_script("history.replaceState = () => {}, location.href")
        is_open = here.partition("#")[0] == document
        return ("about:blank", url) if mark and is_open else (url,)

    def evaluate(self, expression):
        """The value, once the page has dealt with the events and answers that it waits for."""
        return json.loads(self.run_script(
            f"settled().then(() => ({expression})).then(value => JSON.stringify([value]))"))[0]

    def each(self, selector, expression="node.textContent"):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(node => {expression})")

    def click(self, selector, text=""):
        """Presses the mouse, or a finger, on the first match whose text starts so."""
        box = self.evaluate(f"""
            [...document.querySelectorAll({json.dumps(selector)})]
                .filter(node => node.textContent.startsWith({json.dumps(text)})).slice(0, 1)
                .map(node => (node.scrollIntoView({{ block: 'center', inline: 'nearest' }}),
                              node.getBoundingClientRect().toJSON()))[0]""")
        assert box, f"no {selector} with {text!r}"
        self.click_at(box["x"] + min(12, box["width"] / 2), box["y"] + box["height"] / 2)

    def back(self):
        self.evaluate("new Promise(done => (addEventListener('hashchange', () => done(0)), "
                      "history.back()))")

    def type(self, selector, text):
        self.each(selector, "(node.focus(), node.select())")
        self.insert(text)

    def tab_to(self, selector, text=""):
        """Presses Tab until the focus is on a match whose text starts so."""
        self.evaluate("0")
        has_arrived = f"""String(document.activeElement.matches({json.dumps(selector)}) &&
                          document.activeElement.textContent.startsWith({json.dumps(text)}))"""
        for _ in range(300):
            self.press("Tab")
            if self.run_script(has_arrived) == "true":
                return
        raise AssertionError(f"Tab does not reach {selector} with {text!r}")

    def choose(self, selector, value):
        self.each(selector, f"(node.value = {json.dumps(value)}, "
                            "node.dispatchEvent(new Event('change')))")

    def screenshot(self, path):
        self.evaluate("0")
        path.write_bytes(base64.b64decode(self.capture()["data"]))


class Chromium(Tab):
    """Driven through the DevTools protocol on a pair of pipes."""

    FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
             "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
             # One renderer serves every page, in place of a process for each.
             "--disable-features=RenderDocument,BackForwardCache,SpareRendererForSitePerProcess",
             "--disable-site-isolation-trials", "--disable-software-rasterizer",
             "--remote-debugging-pipe", *(["--no-sandbox"] if os.geteuid() == 0 else [])]

    def __init__(self, folder):
        super().__init__()
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *self.FLAGS,
             f"--user-data-dir={folder}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.session, self.loads = b"", {}, 0
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Page.addScriptToEvaluateOnNewDocument", source=f"({SETTLED})()")
        self.resize(1400)

    def close(self):
        self.process.communicate(b'{"id": 0, "method": "Browser.close"}\0', PATIENCE)

    def send(self, command):
        self.process.stdin.write(json.dumps({**command, **self.session}).encode() + b"\0")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium is silent"
            piece = self.process.stdout.read(1 << 16)
            assert piece, "Chromium has ended"
            self.unread += piece
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        event = message.get("method")
        if event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(message["params"])
        elif event == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        elif event == "Page.loadEventFired":
            self.loads += 1
        return message

    def open(self, url):
        for address in self.way_to(url):
            loads = self.loads
            self.call("Page.navigate", url=address)
            while self.loads == loads:
                self.receive()

    def run_script(self, expression):
        answer = self.call("Runtime.evaluate", awaitPromise=True, expression=expression)
        assert "exceptionDetails" not in answer, answer
        return answer["result"]["value"]

    def resize(self, width, height=1000):
        self.call("Emulation.setDeviceMetricsOverride",
                  width=width, height=height, deviceScaleFactor=1, mobile=False)

    def click_at(self, x, y):
        if self.has_touch:
            for kind, points in ("touchStart", [{"x": x, "y": y}]), ("touchEnd", []):
                self.call("Input.dispatchTouchEvent", type=kind, touchPoints=points)
            return
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, x=x, y=y)

    def insert(self, text):
        self.call("Input.insertText", text=text)

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key,
                      windowsVirtualKeyCode=KEYS[key][0], text="\r" if key == "Enter" else "")

    def capture(self):
        return self.call("Page.captureScreenshot")


class WebSocket:
    """As much of a client as Firefox needs: whole messages of text."""

    def __init__(self, port, path):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.stream = self.socket.makefile("rb")
        self.socket.sendall(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
            "Sec-WebSocket-Version: 13\r\n\r\n".encode())
        assert b" 101 " in self.stream.readline()
        while self.stream.readline().strip():
            pass

    def close(self):
        self.stream.close()
        self.socket.close()

    def send(self, payload):
        size = len(payload)
        length = bytes([128 + size]) if size < 126 else struct.pack("!BH", 128 + 126, size)
        self.socket.sendall(b"\x81" + length + b"\xff" * 4 + bytes(b ^ 255 for b in payload))

    def receive(self):
        _, size = self.stream.read(2)
        if size >= 126:
            size = int.from_bytes(self.stream.read(2 if size == 126 else 8), "big")
        return self.stream.read(size)


class Firefox(Tab):
    """Driven through WebDriver BiDi, which also turns off updates and telemetry."""

    PREFERENCES = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0,
                   "network.captive-portal-service.enabled": False,
                   "network.connectivity-service.enabled": False, "dom.push.enabled": False,
                   "browser.region.network.url": "", "browser.newtabpage.enabled": False,
                   "app.normandy.enabled": False, "app.shield.optoutstudies.enabled": False,
                   "nimbus.rollouts.enabled": False, "services.settings.server": "data:,",
                   "browser.startup.page": 0, "dom.ipc.processPrelaunch.enabled": False,
                   "fission.autostart": False, "accessibility.tabfocus": 7}

    def __init__(self, folder):
        super().__init__()
        (folder / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
            for name, value in self.PREFERENCES.items()))
        with open(folder / "log", "wb") as log:
            self.process = subprocess.Popen(
                [FIREFOX, "--headless", "--no-remote", "--profile", folder,
                 "--remote-debugging-port", "0", "about:blank"],
                stdout=log, stderr=log,
                env={**os.environ, "HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"})
        atexit.register(self.process.kill)
        self.socket = WebSocket(self.wait_for_port(folder / "log"), "/session")
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")
        self.call("session.subscribe", events=["log.entryAdded", "network.beforeRequestSent"])
        self.call("script.addPreloadScript", functionDeclaration=SETTLED)
        self.resize(1400)

    def wait_for_port(self, log):
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(r"BiDi listening on ws://.*:(\d+)\n", log.read_text())):
            assert self.process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        return int(found[1])

    def close(self):
        self.socket.close()
        self.process.terminate()
        self.process.wait(PATIENCE)

    def send(self, command):
        self.socket.send(json.dumps(command).encode())

    def receive(self):
        message = json.loads(self.socket.receive())
        if message.get("method") == "log.entryAdded":
            self.problems.append(message["params"])
        elif message.get("method") == "network.beforeRequestSent":
            self.requests.append(message["params"]["request"]["url"].partition("#")[0])
        return message

    def open(self, url):
        for address in self.way_to(url):
            self.call("browsingContext.navigate", url=address, wait="complete", **self.tab)

    def run_script(self, expression):
        answer = self.call("script.evaluate", expression=expression, awaitPromise=True,
                           target=self.tab)
        assert answer["type"] == "success", answer
        return answer["result"]["value"]

    def resize(self, width, height=1000):
        self.call("browsingContext.setViewport", viewport={"width": width, "height": height},
                  **self.tab)

    def perform(self, device, actions):
        finger = {"id": "finger", "parameters": {"pointerType": "touch"}}
        self.call("input.performActions", **self.tab,
                  actions=[{"type": device, "id": device, "actions": actions,
                            **(finger if self.has_touch and device == "pointer" else {})}])

    def click_at(self, x, y):
        self.perform("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)},
                                 {"type": "pointerDown", "button": 0},
                                 {"type": "pointerUp", "button": 0}])

    def insert(self, text):
        self.perform("key", [{"type": kind, "value": character}
                             for character in text for kind in ("keyDown", "keyUp")])

    def press(self, key):
        self.insert(KEYS[key][1])

    def capture(self):
        return self.call("browsingContext.captureScreenshot", **self.tab)


Browser = Chromium  # for tests that need only one
BROWSERS = {"chromium": (CHROMIUM, Chromium), "firefox": (FIREFOX, Firefox)}


def start(name, folder):
    """Skips the test if that browser is not installed."""
    program, kind = BROWSERS[name]
    if not program:
        pytest.skip(f"this test needs {name}")
    return kind(folder)
