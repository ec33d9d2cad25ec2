"""Several models, the header that tells them apart, and what visitors see of the rules."""

import json
import re
import shutil
import signal
import socket
import subprocess

import pytest


def write_net(path, best):
    attribute = {"name": "colour", "values": ["red", "blue"], "rules": [{"best": best}]}
    net = {"format": "conet", "version": 1, "kind": "co-net", "attributes": [attribute]}
    path.with_suffix(".new").write_text(json.dumps(net))
    return path.with_suffix(".new").replace(path)


def colour(service, name):
    return service.request("POST", f"/{name}/v1/complete", "{}").json["completion"]["colour"]


@pytest.fixture
def files(tmp_path):
    return [write_net(tmp_path / "vans.json", "red"), write_net(tmp_path / "<Räder>.json", "blue")]


BIKES = "%3CR%C3%A4der%3E"


def test_each_model_is_under_its_files_name(serve, files):
    service = serve(*files)
    assert (colour(service, "vans"), colour(service, BIKES)) == ("red", "blue")
    assert service.get("/v1/models").json["models"] == [
        {"path": "vans/", "title": "vans"},
        {"path": f"{BIKES}/", "title": "<Räder>"},
    ]
    assert f'<a href="{BIKES}/">&lt;Räder&gt;</a>' in service.get("/").body.decode()
    moved = service.get("/vans")
    assert (moved.status, moved.headers["Location"]) == (308, "vans/")
    for path in ("/vans/", "/vans/openapi.json", "/vans/health", "/health"):
        assert service.get(path).status == 200
    for path in ("/v1/model", "/cars/v1/model", "/vans/metrics", "//", "/%"):
        assert service.get(path).status == 404
    assert 'conet_model_loaded_timestamp_seconds{model="vans"}' in service.metrics()


def test_titles_and_the_currency_are_passed_on(serve, files):
    service = serve(*files, "--title=Vans", "--title=Bikes", "--currency=EUR")
    model = service.get(f"/{BIKES}/v1/model").json
    assert (model["title"], model["currency"]) == ("Bikes", "EUR")


def test_two_models_cannot_share_a_name(conet, files):
    assert "name of its own" in conet("serve", files[0], files[0], "--port=0", status=2).stderr


@pytest.mark.threaded
def test_a_bad_file_holds_up_no_other_reload(serve, files):
    service = serve(*files)
    files[0].write_text("{")
    write_net(files[1], "red")
    service.process.send_signal(signal.SIGHUP)
    assert "keeping the old model of" in service.process.stderr.readline()
    assert "reloaded" in service.process.stderr.readline()
    assert (colour(service, "vans"), colour(service, BIKES)) == ("red", "red")


@pytest.mark.threaded
def test_a_watched_file_is_reloaded_alone(serve, files):
    service = serve(*files, "--watch")
    write_net(files[0], "blue")
    assert service.process.stderr.readline().endswith("vans.json\n")
    assert colour(service, "vans") == "blue"
    assert service.metrics()['conet_reloads_total{result="loaded"}'] == 1


def test_the_header_changes_with_the_catalogue_and_not_otherwise(serve, conet, tmp_path):
    model = write_net(tmp_path / "model.json", "red")
    service = serve(model)

    def header_under(rule):
        (tmp_path / "rules.txt").write_text(rule)
        conet("constrain", write_net(tmp_path / "net.json", "red"), "rules.txt", "-o", model)
        service.process.send_signal(signal.SIGHUP)
        assert "reloaded" in service.process.stderr.readline()
        header = service.request("HEAD", "/v1/model").headers["Conet-Model"]
        assert service.post("complete", {}).headers["Conet-Model"] == header
        return header

    red, blue = "colour = red", "colour = blue"
    assert header_under(red) == header_under(red) != header_under(blue)


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ([], False),
        (["--hide-rules"], False),
        (["--allow-host=shop.example", "--show-rules"], True),
    ],
)
def test_visitors_see_no_rules_and_no_counts(serve, shop_model, options, shown):
    service = serve(shop_model, *options)
    model = service.get("/v1/model")
    assert {"rules" in attribute for attribute in model.json["attributes"]} == {shown}
    questions = [
        {"choices": choices, "why": True}
        for choices in ({"line": "cargo"}, {"line": "cargo", "frame": "carbon"})
    ]
    swept = [question | {"method": "sweep"} for question in questions]
    told = model.body + service.post("complete", {"batch": questions + swept}).body
    told += service.post("recommend", {"batch": questions}).body
    secrets = re.findall(rb'"rules?":|"orders":|\d orders|catalogue\.txt|->', told)
    assert bool(secrets) == shown, secrets


SECRETS = """attribute,value,label,price,cost,weight,from,until
colour,red,Red,100,61,7,,2998-12-31
colour,red,Red,111,61,7,2999-01-01,
colour,blue,Next year's blue,222,62,8,2999-01-01,
"""


@pytest.mark.parametrize(
    ("options", "public"),
    [
        ([], set()),
        (["--publish=Weight"], {"weight"}),
        (["--show-upcoming"], {"blue", "222", "2998"}),
        (["--show-rules"], {"weight", "cost", "61", "blue", "222", "2998"}),
    ],
)
def test_visitors_see_only_what_is_published(serve, conet, tmp_path, options, public):
    (tmp_path / "options.csv").write_text(SECRETS)
    net = write_net(tmp_path / "net.json", "red")
    conet("constrain", net, "--options", "options.csv", "-o", "model.json")
    service = serve(tmp_path / "model.json", *options)
    replies = [service.get("/v1/model")]
    for route in ("complete", "recommend"):
        replies += [service.post(route, {"why": True, "hidden": True})]
    replies += [service.post("complete", {"choices": {"colour": "blu"}})]
    replies += [service.post("complete", {"where": "cos <= 5"})]
    told = b"".join(reply.body for reply in replies).decode()
    assert set(re.findall(r"weight|cost|blue|\b(?:61|111|222|2998)\b", told)) == public
    assert replies[1].json["price"] == replies[0].json["attributes"][0]["options"]["red"]["price"]
    for secret, question in {
        "cost": {"where": "cost <= 99"},
        "blue": {"on": "2999-02-01"},
    }.items():
        assert (service.post("complete", question).status == 200) == (secret in public)


def test_only_a_total_can_be_published(conet, files):
    assert "no 'mass'" in conet("serve", files[0], "--publish=mass", "--port=0", status=2).stderr


def test_an_allowed_origin_can_load_the_element(serve, shop_model, root):
    origin = "https://shop.example"
    service = serve(shop_model, f"--allow-origin={origin}")
    for script in (root / "web" / "page").glob("*.js"):
        headers = service.get(f"/{script.name}", {"Origin": origin}).headers
        assert headers["Access-Control-Allow-Origin"] == origin
        assert headers["Content-Type"].startswith("text/javascript")


def documented_nginx(root, folder, service):
    """Starts nginx with the manual's own configuration, on a free port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    site = re.search(r"```nginx\n(.*?)```", (root / "docs/service.md").read_text(), re.S)[1]
    site = site.replace(":8080", f":{service.port}").replace(
        "listen 80", f"listen 127.0.0.1:{port}"
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {paths} {site} }}"
    )
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or pytest.skip("no nginx")
    return subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]), port


def test_the_documented_nginx_set_up_works(serve, files, root, tmp_path):
    service = serve(*files, "--allow-host=shop.example")
    process, port = documented_nginx(root, tmp_path, service)

    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def visit(method, path, body=None, **headers):
        return service.request(method, path, body, {"Host": "shop.example", **headers}, port)

    with process:
        try:
            service.wait_until(is_listening)
            assert visit("GET", "/build").headers["Location"].endswith("/build/")
            assert visit("GET", "/build/vans").headers["Location"] == "vans/"
            assert visit("GET", "/build/vans/").body == service.get("/vans/").body
            packed = visit("GET", "/build/vans/main.js", **{"Accept-Encoding": "gzip"})
            assert packed.headers["Content-Encoding"] == "gzip"
            path = f"/build/{BIKES}/v1/complete"
            answer = visit("POST", path, "{}", Origin="http://shop.example")
            assert answer.json["completion"] == {"colour": "blue"}
            assert answer.headers["Conet-Model"]
            assert visit("POST", path, "{}", Origin="http://other.example").status == 403
            assert "rules" not in visit("GET", "/build/vans/v1/model").json["attributes"][0]
            assert visit("GET", "/build/metrics").status == 404
        finally:
            process.terminate()
