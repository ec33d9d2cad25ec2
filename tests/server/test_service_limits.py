"""Safe defaults, HTTP's corners, and the limits."""

import json
import select
from concurrent.futures import ThreadPoolExecutor

import pytest

HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST /v1/complete HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"
HEAVY = {"batch": [{"choices": {"size": "M"}, "top": 20, "why": True}] * 1000}


def test_it_listens_on_loopback(shop):
    assert shop.url == f"http://127.0.0.1:{shop.port}/"


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:1", "127.0.0.1:8080", "[::1]:80"])
def test_loopback_names_are_accepted(shop, host):
    assert shop.get("/v1/model", {"Host": host}).status == 200


@pytest.mark.parametrize(
    "host", ["shop.example", "localhost.example", "127.0.0.1.example:80", "localhost:80@x.example"]
)
def test_other_host_names_are_refused(shop, host):
    reply = shop.get("/v1/model", {"Host": host})
    assert reply.status == 403
    assert "--allow-host" in reply.json["error"]


@pytest.mark.parametrize("origin", ["https://shop.example", "null", "http://127.0.0.1:1"])
def test_other_origins_are_refused(shop, origin):
    for method in ("POST", "OPTIONS"):
        reply = shop.request(method, "/v1/complete", "{}", {"Origin": origin})
        assert reply.status == 403
        assert "Access-Control-Allow-Origin" not in reply.headers


def test_the_pages_own_origin_is_accepted(shop):
    behind_proxy = {"Origin": "https://shop.example", "Sec-Fetch-Site": "same-origin"}
    for headers in ({"Origin": shop.url.rstrip("/")}, behind_proxy):
        assert shop.post("complete", {}, headers).status == 200


def test_a_host_and_an_origin_can_be_allowed(serve, shop_model):
    service = serve(shop_model, "--allow-host=API.example", "--allow-origin=https://Shop.example/")
    headers = {"Host": "api.example:8443", "Origin": "https://shop.example"}
    preflight = service.request("OPTIONS", "/v1/complete", headers=headers)
    assert preflight.headers["Access-Control-Allow-Headers"] == "Content-Type"
    replies = [preflight, *(service.post("complete", body, headers) for body in ({}, {"x": 1}))]
    assert [reply.status for reply in replies] == [204, 200, 400]
    for reply in replies:
        assert reply.headers["Access-Control-Allow-Origin"] == "https://shop.example"
    assert service.post("complete", {}, {"Origin": "http://shop.example"}).status == 403
    policy = service.get("/").headers["Content-Security-Policy"]
    assert policy.endswith("frame-ancestors 'self' https://shop.example")


def test_no_file_is_served_from_disk(shop, shop_model):
    for path in (str(shop_model), "/../model.json", "/%2e%2e/README.md", "/types.d.ts"):
        assert shop.get(path).status == 404


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        pytest.param(b"hello there\r\n\r\n", 400, id="not HTTP"),
        pytest.param(b"GET /health HTTP/1.1\r\n\r\n", 400, id="no host"),
        pytest.param(POST + b"Host: localhost\r\n\r\n", 400, id="two hosts"),
        pytest.param(POST + b"Content-Length: -1\r\n\r\n", 400, id="negative length"),
        pytest.param(POST + b"Transfer-Encoding: gzip\r\n\r\n", 400, id="unknown encoding"),
        pytest.param(CHUNKED[:-2] + b"Content-Length: 2\r\n\r\n", 400, id="two lengths"),
        pytest.param(POST + b"Content-Encoding: gzip\r\n\r\n", 415, id="compressed"),
        pytest.param(POST + b"Content-Length: 1048577\r\n\r\n", 413, id="announced body"),
        pytest.param(POST + b"Content-Length: 3000000\r\n\r\n" + b" " * 3_000_000, 413, id="body"),
        pytest.param(CHUNKED + (b"1000\r\n" + b" " * 4096 + b"\r\n") * 257, 413, id="chunks"),
        pytest.param(POST + b"Cookie: " + b"x" * 40_000, 431, id="header"),
        pytest.param(CHUNKED + b"1;" + b"x" * 40_000, 431, id="chunk line"),
    ],
)
def test_a_malformed_or_large_request_is_refused_and_closed(shop, sent, status):
    wire = shop.wire(sent)
    reply = wire.reply()
    assert reply.status == status
    assert reply.json["error"]
    assert wire.rest() == b""


def test_a_long_batch_is_refused(shop):
    assert shop.post("complete", {"batch": [{}] * 1000}).status == 200
    assert shop.post("complete", {"batch": [{}] * 1001}).status == 413


def test_pipelined_requests_are_answered_in_order(shop):
    chunked = CHUNKED + b'7\r\n{"why":\r\n5\r\ntrue}\r\n0\r\n\r\n'
    head = HEALTH.replace(b"GET", b"HEAD")
    answers = shop.wire(chunked + b"\r\n" + head + b"GET /health HTTP/1.0\r\n\r\n").rest()
    bodies = [part.split(b"\r\n\r\n")[1] for part in answers.split(b"HTTP/1.1 200 OK")[1:]]
    assert bodies == [shop.post("complete", {"why": True}).body, b"", b'{"status":"ok"}\n']


def test_a_client_that_waits_is_told_to_continue(shop):
    wire = shop.wire(POST + b"Expect: 100-continue\r\nContent-Length: 2\r\n\r\n")
    assert wire.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    wire.sendall(b"{}")
    assert wire.reply().status == 200


def test_slow_clients_are_cut_off(serve, shop_model):
    service = serve(shop_model, "--timeout=0.3")
    silent = service.wire()
    unfinished = service.wire(POST + b"Content-Length: 9\r\n\r\n{")
    dripping = service.wire(POST + b"Cookie: ")
    while not select.select([dripping], [], [], 0.05)[0]:
        dripping.sendall(b"x")
    assert (dripping.reply().status, unfinished.reply().status, silent.rest()) == (408, 408, b"")


def test_connections_past_the_limit_are_told_so(serve, shop_model):
    service = serve(shop_model, "--max-connections=3")
    wires = [service.wire(HEALTH) for _ in range(3)]
    assert [wire.reply().status for wire in wires] == [200] * 3
    refused = service.get("/health")
    assert (refused.status, refused.headers["Retry-After"]) == (429, "1")
    wires.pop().close()
    service.wait_until(lambda: service.get("/health").status == 200)


def test_hundreds_of_open_connections_are_all_served(shop):
    wires = [shop.wire() for _ in range(300)]
    for wire in wires:
        wire.sendall(POST + b"Content-Length: 2\r\n\r\n{}")
    assert {wire.reply().body for wire in wires} == {shop.post("complete", {}).body}
    for wire in wires:
        wire.close()


def test_heavy_work_is_cut_off_and_holds_up_no_health_check(serve, make_model, bike_model, root):
    catalogue = root / "examples" / "bikes" / "catalogue.txt"
    without_diagram = make_model("constrain", bike_model, catalogue, "--memory=0")
    service = serve(without_diagram, "--threads=1", "--timeout=1")
    body = json.dumps(HEAVY)
    with ThreadPoolExecutor(8) as pool:
        replies = [pool.submit(service.request, "POST", "/v1/complete", body) for _ in range(8)]
        service.wait_until(lambda: service.metrics()["conet_pending_jobs"] > 2)
        assert service.get("/health").status == 200
        assert service.metrics()["conet_pending_jobs"] > 2
    statuses = {reply.result().status for reply in replies}
    assert 422 in statuses
    assert statuses <= {200, 422, 429}
    service.wait_until(lambda: service.metrics()["conet_pending_jobs"] == 0)
    assert "completion" in service.ask("complete", {})
