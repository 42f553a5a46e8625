"""Headless Chromium, driven through the DevTools protocol on a pair of pipes."""
import json
import os
import select
import shutil
import subprocess

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--remote-debugging-pipe", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
PATIENCE = 120  # seconds
KEY_CODES = {"Enter": 13, "Escape": 27, "ArrowRight": 39, "ArrowDown": 40}
# A page hears of a new fragment some time after the address has it.
SETTLED = """
    let heard = location.href;
    addEventListener('hashchange', event => { heard = event.newURL; });
    async function settled() {
        do await new Promise(requestAnimationFrame); while (heard !== location.href);
    }"""


class Browser:
    """One tab. `problems` gathers its errors and console messages, and `requests` its URLs."""

    def __init__(self, folder):
        # Chromium reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", CHROMIUM, *FLAGS,
             f"--user-data-dir={folder}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.calls, self.session = b"", 0, {}
        self.problems, self.requests, self.loads = [], [], 0
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Page.addScriptToEvaluateOnNewDocument", source=SETTLED)
        self.call("Emulation.setDeviceMetricsOverride",
                  width=1400, height=1000, deviceScaleFactor=1, mobile=False)

    def close(self):
        self.process.communicate(b'{"id": 0, "method": "Browser.close"}\0', PATIENCE)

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

    def call(self, method, **parameters):
        self.calls += 1
        command = {"id": self.calls, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self, url):
        """Loads the page anew, even if only the fragment differs from the last address."""
        for address in ("about:blank", url):
            self.call("Runtime.evaluate", expression="0")  # so that no earlier load is counted
            loads = self.loads
            self.call("Page.navigate", url=address)
            while self.loads == loads:
                self.receive()

    def evaluate(self, expression):
        """The value, once the page has dealt with the events that are waiting."""
        answer = self.call(
            "Runtime.evaluate", awaitPromise=True, returnByValue=True,
            expression=f"settled().then(() => ({expression}))")
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def each(self, selector, expression="node.textContent"):
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(node => {expression})")

    def click(self, selector, text=""):
        """Presses the mouse on the first match whose text starts so."""
        box = self.evaluate(f"""
            [...document.querySelectorAll({json.dumps(selector)})]
                .filter(node => node.textContent.startsWith({json.dumps(text)})).slice(0, 1)
                .map(node => (node.scrollIntoView({{ block: 'center' }}),
                              node.getBoundingClientRect().toJSON()))[0]""")
        assert box, f"no {selector} with {text!r}"
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + min(12, box["width"] / 2), y=box["y"] + box["height"] / 2)

    def type(self, selector, text):
        self.each(selector, "(node.focus(), node.select())")
        self.call("Input.insertText", text=text)

    def press(self, key):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key,
                      windowsVirtualKeyCode=KEY_CODES[key], text="\r" if key == "Enter" else "")

    def choose(self, selector, value):
        self.each(selector, f"(node.value = {json.dumps(value)}, "
                            "node.dispatchEvent(new Event('change')))")
