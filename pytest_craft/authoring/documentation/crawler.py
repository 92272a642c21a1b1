"""Fetching an official page: politely, with a timeout, and once for each version."""

from __future__ import annotations

import hashlib
import http.client
import os
import re
import time
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit
from urllib.robotparser import RobotFileParser

from pytest_craft.authoring.documentation.model import Doc
from pytest_craft.authoring.documentation.page import from_page
from pytest_craft.authoring.names import owner
from pytest_craft.engine.store import write_atomically
from pytest_craft.errors import UsageError

AGENT = "pytest-craft"
#: Seconds between two requests, unless robots.txt asks for more.
DELAY = 0.5
TIMEOUT = 10.0
#: The largest official pages, with their navigation, are about 3 MiB.
MAX_BYTES = 16 << 20
_LONGEST_DELAY = 60


class _StatusError(UsageError):
    def __init__(self, url: str, status: int) -> None:
        super().__init__(f"{url} answered {status}. Without --online, the installed docstring is read")
        self.status = status


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pytest-craft" / "docs"


def page_url(api: str, version: str, base: str = "") -> str:
    framework = owner(api)
    if not framework.docs_site:
        raise UsageError(f"the address of {framework.module}'s documentation is not known")
    if not (match := re.match(r"(\d+\.\d+)(\.\d+)?", version)):
        raise UsageError(f'"{version}" is not a version, such as 2.13.0')
    path = framework.docs_module_pages.get(api.rpartition(".")[0], framework.docs_page)
    parts = api.split(".")
    section = "mindspore"
    if parts[1] == "Tensor":
        section = "mindspore/Tensor"
    elif len(parts) > 2:
        section = parts[1]
    fields = {"api": api, "slashed": "/".join(parts), "section": section, "minor": match[1]}
    return (base or framework.docs_site).rstrip("/") + path.format(release=match[1] + (match[2] or ".0"), **fields)


def _page_name(api: str) -> str:
    module = api.rpartition(".")[0]
    if module in owner(api).docs_module_pages:
        return module
    return api


class Crawler:
    def __init__(self, cache: Path, base: str = "", timeout: float = TIMEOUT, delay: float = DELAY) -> None:
        if base and not re.fullmatch(r"https?://[\w.\-]+(:\d+)?(/[\w./\-]*)?", base):
            raise UsageError(f'"{base}" is not an http:// or https:// address')
        self.cache, self.base, self.timeout, self.delay = cache, base, timeout, delay
        self._robots: dict[str, RobotFileParser] = {}
        self._last = -float("inf")

    def doc(self, api: str, version: str) -> Doc:
        url = page_url(api, version, self.base)
        key = hashlib.blake2b(url.encode(), digest_size=4).hexdigest()
        path = self.cache / owner(api).name / re.sub(r"[^\w.]", "_", version) / f"{_page_name(api)}-{key}.html"
        if path.is_file():
            return from_page(api, path.read_text("utf-8", "replace"), url)
        html = self._get(url, self._permission(url))
        doc = from_page(api, html, url)  # A page that is not the API's is not kept.
        try:
            write_atomically(path, html)
        except OSError as error:
            raise UsageError(f"cannot write to the cache {self.cache}: {error.strerror}") from None
        return doc

    def _permission(self, url: str) -> float:
        """The delay that the site asks for. Raises if its robots.txt closes the page."""
        site = f"{urlsplit(url).scheme}://{urlsplit(url).netloc}"
        if site not in self._robots:
            try:
                rules = self._get(f"{site}/robots.txt", self.delay)
            except _StatusError as error:
                if error.status >= 500 or error.status == 429:
                    raise
                rules = ""
            self._robots[site] = RobotFileParser()
            self._robots[site].parse(rules.splitlines())
        if not self._robots[site].can_fetch(AGENT, url):
            raise UsageError(f"{site}/robots.txt does not allow fetching {url}")
        return min(max(self.delay, float(self._robots[site].crawl_delay(AGENT) or 0)), _LONGEST_DELAY)

    def _get(self, url: str, delay: float) -> str:
        time.sleep(max(0, self._last + delay - time.monotonic()))
        deadline, body = time.monotonic() + self.timeout, bytearray()
        try:
            request = urllib.request.Request(url, headers={"User-Agent": AGENT})
            with urllib.request.urlopen(request, timeout=self.timeout) as response:
                while chunk := response.read1(1 << 16):
                    body += chunk
                    if len(body) > MAX_BYTES:
                        raise UsageError(f"{url} is over the limit of {MAX_BYTES >> 20} MiB")
                    if time.monotonic() > deadline:
                        raise TimeoutError("timed out")
        except urllib.error.HTTPError as error:
            error.close()
            raise _StatusError(url, error.code) from None
        except (OSError, http.client.HTTPException) as error:
            raise UsageError(f"cannot fetch {url}: {getattr(error, 'reason', error)}") from None
        finally:
            self._last = time.monotonic()
        return body.decode("utf-8", "replace")
