"""Safe defaults, HTTP's corners, and the limits."""

import itertools
import json
import select
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import parsedate_to_datetime

import pytest

HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST /v1/complete HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"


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
        pytest.param(CHUNKED.replace(b"chunked", b"gzip, chunked"), 400, id="two encodings"),
        pytest.param(CHUNKED.replace(b"1.1", b"1.0"), 400, id="chunks in HTTP/1.0"),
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


@pytest.mark.parametrize("method", [b"POST", b"HEAD"])
def test_an_early_refusal_fits_its_request(serve, bike_model, method):
    origins = ["--allow-origin=https://shop.example", "--allow-origin=https://other.example"]
    start = POST.replace(b"POST", method) + b"Origin: https://shop.example\r\n"
    impatient = serve(bike_model, *origins, "--timeout=0.5")
    full = serve(bike_model, *origins, "--max-connections=1")
    assert full.wire(HEALTH).reply().status == 200
    wires = [
        (408, impatient.wire(start)),
        (408, impatient.wire(start + b"Content-Length: 9\r\n\r\n{")),
        (413, impatient.wire(start + b"Content-Length: 9999999\r\n\r\n")),
        (415, impatient.wire(start + b"Content-Encoding: gzip\r\n\r\n")),
        (429, full.wire(start + b"Content-Length: 9\r\n\r\n")),
        (431, impatient.wire(start + b"Cookie: " + b"x" * 40_000)),
        (431, impatient.wire(start + b"Cookie: x\r\n" * 4_000 + b"\r\n")),
    ]
    for status, wire in wires:
        head, body = wire.rest().split(b"\r\n\r\n")
        assert head.startswith(b"HTTP/1.1 %d" % status)
        assert b"Access-Control-Allow-Origin: https://shop.example\r\n" in head
        assert (body == b"") == (method == b"HEAD")


def test_an_absolute_target_names_the_host(shop):
    assert shop.get(f"{shop.url}health?x=/y", {"Host": "shop.example"}).status == 200
    assert shop.get(shop.url.rstrip("/")).body == shop.get("/").body
    assert shop.get("http://shop.example/health", {"Host": "localhost"}).status == 403


def test_every_response_has_a_date(shop):
    for reply in (shop.get("/health"), shop.wire(b"?\r\n\r\n").reply()):
        assert abs(parsedate_to_datetime(reply.headers["Date"]).timestamp() - time.time()) < 3600


def test_http_1_0_is_not_told_to_continue(shop):
    wire = shop.wire(
        b"POST /v1/complete HTTP/1.0\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n"
    )
    assert not select.select([wire], [], [], 0.2)[0]
    wire.sendall(b"{}")
    assert wire.rest().startswith(b"HTTP/1.1 200")


def test_a_client_that_has_finished_sending_gets_its_answer(serve, root):
    service = serve(root / "examples" / "paper" / "figure1e.co-net.json")
    wire = service.wire(POST + b'Content-Length: 12\r\n\r\n{"why":true}')
    wire.shutdown(socket.SHUT_WR)
    assert wire.reply().status == 200


def test_a_count_may_have_a_point(shop):
    assert shop.ask("complete", {"top": 2.0}) == shop.ask("complete", {"top": 2})


def test_a_long_batch_is_refused(shop):
    assert shop.post("complete", {"batch": [{}] * 1000}).status == 200
    assert shop.post("complete", {"batch": [{}] * 1001}).status == 413


@pytest.mark.threaded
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


@pytest.mark.threaded
def test_hundreds_of_open_connections_are_all_served(shop):
    wires = [shop.wire() for _ in range(300)]
    for wire in wires:
        wire.sendall(POST + b"Content-Length: 2\r\n\r\n{}")
    assert {wire.reply().body for wire in wires} == {shop.post("complete", {}).body}
    for wire in wires:
        wire.close()


@pytest.fixture(scope="module")
def pigeonhole_model(make_model, tmp_path_factory):
    """With mode = eco, 16 slots that must differ have 15 values: a solver never finds that out."""
    folder = tmp_path_factory.mktemp("pigeons")
    slots = [f"s{number}" for number in range(16)]
    values = [f"c{number}" for number in range(16)]
    rules = [f"{slot}: {', '.join(values)}" for slot in slots]
    rules += [f"mode = eco and region = EU -> {slot} != c0" for slot in slots]
    for left, right in itertools.combinations(slots, 2):
        rules += [f"{left} = {value} -> {right} != {value}" for value in values]
    (folder / "rules.txt").write_text("\n".join(rules))
    attributes = [
        {"name": name, "values": pair, "rules": [{"best": pair[0]}]}
        for name, pair in (("mode", ["sport", "eco"]), ("region", ["US", "EU"]))
    ]
    net = {"format": "conet", "version": 1, "kind": "co-net", "attributes": attributes}
    (folder / "net.json").write_text(json.dumps(net))
    return make_model("constrain", folder / "net.json", folder / "rules.txt", "--memory=0")


ENDLESS = {"choices": {"mode": "eco", "region": "EU"}}


def send(service, question):
    body = json.dumps(question).encode()
    return service.wire(POST + b"Content-Length: %d\r\n\r\n" % len(body) + body)


def wait_for_jobs(service, count):
    service.wait_until(lambda: service.metrics()["conet_pending_jobs"] == count)


@pytest.mark.threaded
def test_the_time_limit_stops_the_solver(serve, pigeonhole_model):
    service = serve(pigeonhole_model, "--threads=1", "--timeout=0.5")
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(service.post, ["recommend"] * 4, [ENDLESS] * 4))
    assert {422} <= {reply.status for reply in replies} <= {422, 429}
    wait_for_jobs(service, 0)


@pytest.mark.threaded
@pytest.mark.parametrize("costly", [{"batch": [ENDLESS]}, ENDLESS | {"why": True}])
def test_costly_work_holds_up_no_plain_question_and_ends_with_its_client(
    serve, pigeonhole_model, costly
):
    service = serve(pigeonhole_model, "--threads=1", "--timeout=3600")
    wires = [send(service, costly) for _ in range(50)]
    wait_for_jobs(service, 50)
    assert service.ask("complete", {})["completion"] == {"mode": "sport", "region": "US"}
    assert service.metrics()["conet_pending_jobs"] == 50
    for wire in wires:
        wire.close()
    wait_for_jobs(service, 0)


@pytest.mark.threaded
@pytest.mark.parametrize("wrap", [lambda one: one, lambda one: {"batch": [{}, one]}])
def test_no_wish_keeps_an_ordinary_one_waiting(serve, pigeonhole_model, wrap):
    service = serve(pigeonhole_model, "--threads=1", "--timeout=3600")
    wish = wrap({"where": "not (mode = sport or region = US)"})
    wires = [send(service, wish) for _ in range(10)]
    wait_for_jobs(service, 10)
    assert "error" not in service.ask("complete", wrap({"where": '"mode" != "eco"'}))
    assert service.metrics()["conet_pending_jobs"] == 10
    for wire in wires:
        wire.close()
    wait_for_jobs(service, 0)
