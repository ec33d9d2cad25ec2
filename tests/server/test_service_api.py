"""What the service answers."""

import json
import re

import jsonschema
import pytest

CLASH = {"size": "M", "frame": "carbon", "line": "cargo"}


def words(choices):
    return [f"{name}={value}" for name, value in choices.items()]


@pytest.fixture(scope="module")
def check_shape(shop):
    """Checks a 200 answer against the service's own OpenAPI description."""

    def closed(schema):
        """Clients must allow new keys, but the description must not lack one."""
        is_object = schema.get("type") == "object" and "properties" in schema
        return {"additionalProperties": False} | schema if is_object else schema

    description = json.loads(shop.get("/openapi.json").body, object_hook=closed)

    def check(path, answer, question=None):
        (operation,) = description["paths"][path].values()
        parts = [(operation["responses"]["200"], answer)]
        if question is not None:
            parts.append((operation["requestBody"], question))
        for part, value in parts:
            schema = part["content"]["application/json"]["schema"]
            jsonschema.Draft202012Validator({**description, **schema}).validate(value)

    return check


@pytest.mark.parametrize(
    ("route", "choices", "options", "flags", "status"),
    [
        ("complete", {}, {}, [], 0),
        ("complete", {"line": "cargo"}, {"why": True, "top": 3}, ["--why", "--top=3"], 0),
        ("complete", {"rack": "rear"}, {"method": "sweep"}, ["--method=sweep"], 0),
        ("complete", {"colour": "cream"}, {"hidden": True}, ["--hidden"], 0),
        ("complete", CLASH, {}, [], 1),
        ("recommend", {"child_seat": "yes"}, {}, [], 0),
        ("recommend", {"line": "road"}, {"why": True, "chosen": True}, ["--why", "--chosen"], 0),
        ("recommend", {}, {"only": ["motor", "line"]}, ["--only=motor,line"], 0),
        ("recommend", CLASH, {}, [], 1),
    ],
)
def test_answers_are_those_of_the_commands(
    conet, shop, shop_model, check_shape, route, choices, options, flags, status
):
    question = {"choices": choices, **options}
    reply = shop.post(route, question)
    printed = conet(route, shop_model, *words(choices), *flags, "--json", status=status).stdout
    assert (reply.status, reply.body.decode()) == (200, printed)
    check_shape(f"/v1/{route}", reply.json, question)


def test_repairs_keep_the_last_choice(shop):
    pairs = [["frame", "carbon"], ["line", "cargo"]]
    for choices in (pairs, pairs[::-1]):
        answer = shop.ask("complete", {"choices": choices})
        assert answer["conflict"] == dict(pairs)
        assert [repair["drop"] for repair in answer["repairs"]] == [dict(choices[:1])]


def test_a_stuck_sweep_is_an_answer(serve, root, check_shape):
    service = serve(root / "examples" / "paper" / "example3.cp-net.json")
    stuck = service.ask("complete", {})
    assert stuck["stuck"]["waiting"] == {"A": ["B"], "B": ["A"]}
    check_shape("/v1/complete", stuck)
    assert service.ask("complete", {"choices": {"A": "na"}})["completion"] == {"A": "na", "B": "nb"}


def test_choices_may_be_written_as_forms_write_them(shop):
    loose = {"choices": {" Line": "CARGO", "frame": "", "size": None}, "top": None}
    assert shop.ask("complete", loose) == shop.ask("complete", {"choices": {"line": "cargo"}})


@pytest.mark.parametrize("route", ["complete", "recommend"])
def test_a_batch_answers_each_question_in_order(shop, check_shape, route):
    questions = [{"choices": {"line": "road"}, "why": True}, {"choices": CLASH}, {"x": 1}, {}]
    answer = shop.ask(route, {"batch": questions})
    assert answer == {"answers": [shop.post(route, question).json for question in questions]}
    check_shape(f"/v1/{route}", answer)
    assert shop.ask(route, {"batch": []}) == {"answers": []}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (b"", "not valid JSON"),
        (b'{"choices": {"line": "\xff"}}', "not valid JSON"),
        (b"[]", '"batch"'),
        (b"[" * 100_000, "nested deeper"),
        (b'{"choice": {}}', "did you mean 'choices'"),
        (b'{"choices": "line=road"}', '"choices" must be'),
        (b'{"choices": [["line"]]}', '"choices" must be'),
        (b'{"choices": {"lime": "road"}}', "did you mean 'line'"),
        (b'{"choices": {"line": "raod"}}', "'road'"),
        (b'{"choices": {"line": {"road": 1}}}', "'line': the value must be"),
        (b'{"choices": {"line": "road", "line": "city"}}', "repeated"),
        (b'{"choices": [["line", "road"], ["line", "city"]]}', "'line'"),
        (b'{"top": 21}', "from 1 to 20"),
        (b'{"top": -1}', "whole number"),
        (b'{"why": "yes"}', "true or false"),
        (b'{"method": "sweep", "top": 2}', "one product"),
        (b'{"batch": [], "why": true}', "stands alone"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_question_is_told_its_fault(shop, body, message):
    reply = shop.request("POST", "/v1/complete", body)
    assert reply.status == 400
    assert message in reply.json["error"]


def test_hostile_names_come_back_as_they_went(serve, hostile_model, hostile_values):
    choices = {name: values[0] for name, values in hostile_values.items()}
    reply = serve(hostile_model).post("complete", {"choices": choices})
    assert reply.json["completion"] == choices
    assert reply.body.isascii()
    assert reply.headers["Content-Type"] == "application/json"
    assert reply.headers["X-Content-Type-Options"] == "nosniff"


def test_the_model_is_described_without_its_recommender(shop, check_shape):
    check_shape("/v1/model", shop.get("/v1/model").json)
    check_shape("/v1/models", shop.get("/v1/models").json)


@pytest.mark.parametrize("name", ["figure1a.cp-net", "figure1c.lp-tree"])
def test_the_toolkits_nets_are_described(serve, root, check_shape, name):
    service = serve(root / "examples" / "paper" / f"{name}.json")
    check_shape("/v1/model", service.get("/v1/model").json)


OPTIONS = """attribute,value,label,image,price,weight,from
,,,,1000,20,
line,road,Road,https://Images.example:8443/road.png,500,-5,
line,cargo,Cargo,//cdn.example/cargo.png,900,15,2020-01-01
line,city,City,"https://x.example; script-src */city.png",0,0,
frame,,Frame,data:image/png;base64=,,,
*,*,,,0,0,
"""


@pytest.fixture(scope="module")
def priced_model(make_model, bike_model, root, tmp_path_factory):
    options = tmp_path_factory.mktemp("priced") / "options.csv"
    options.write_text(OPTIONS)
    catalogue = root / "examples" / "bikes" / "catalogue.txt"
    return make_model("constrain", bike_model, catalogue, "--options", options)


def test_prices_and_wishes_are_described(serve, priced_model, check_shape):
    service = serve(priced_model, "--currency=EUR", "--publish=weight")
    check_shape("/v1/model", service.get("/v1/model").json)
    for choices in ({}, {"line": "cargo"}, CLASH):
        question = {"choices": choices, "where": "price <= 1600", "why": True, "on": "2021-01-01"}
        for route, more in (
            ("complete", {"top": 2, "distinct": 2}),
            ("recommend", {"lock": ["line"], "forces": True}),
        ):
            check_shape(f"/v1/{route}", service.ask(route, question | more), question | more)
    assert service.ask("complete", {"choices": {"line": "road"}})["price"] == 1500


def test_the_page_may_load_the_images_and_nothing_more(serve, priced_model):
    policy = serve(priced_model).get("/").headers["Content-Security-Policy"]
    assert "; img-src 'self' cdn.example data: https://images.example:8443; " in policy
    assert policy.count("script-src") == 1


def test_every_described_path_exists(shop):
    for path, operations in shop.get("/openapi.json").json["paths"].items():
        for method in operations:
            assert shop.request(method.upper(), f"{path}?ignored=1", "{}").status == 200


def test_other_methods_are_told_the_right_ones(shop):
    reply = shop.get("/v1/complete")
    assert (reply.status, reply.headers["Allow"]) == (405, "POST, OPTIONS")
    assert shop.request("DELETE", "/v1/model").status == 405


def test_metrics_count_requests_and_outcomes(serve, shop_model):
    service = serve(shop_model)
    service.post("complete", {"batch": [{}, {}, {"choices": CLASH}]})
    service.post("complete", {"top": 0})
    service.get('/secret"}')
    metrics = service.metrics()
    expected = {
        'conet_requests_total{route="complete",status="200"}': 1,
        'conet_requests_total{route="complete",status="400"}': 1,
        'conet_requests_total{route="unknown",status="404"}': 1,
        'conet_request_duration_seconds_bucket{route="complete",le="+Inf"}': 2,
        'conet_request_duration_seconds_count{route="complete"}': 2,
        'conet_questions_total{outcome="answered"}': 2,
        'conet_questions_total{outcome="conflict"}': 1,
        'conet_questions_total{outcome="invalid"}': 1,
    }
    assert {name: metrics[name] for name in expected} == expected
    assert all(re.fullmatch(r'conet_\w+(\{(\w+="[\w.+-]+",?)+\})?', name) for name in metrics)


def test_visitors_get_the_nearest_units_and_no_plans(serve, shop_model, check_shape, tmp_path):
    stock = tmp_path / "stock.csv"
    stock.write_text("unit,cost,line,size\nA1,900,road,M\nB2,800,cargo,L\n")
    service = serve(shop_model, "--stock", stock)
    check_shape("/v1/model", service.get("/v1/model").json)
    question = {"choices": {"line": "cargo", "size": "M", "frame": None}, "among": True, "top": 2}
    stock.write_text(stock.read_text() + "C3,700,cargo,M\n")
    answer = service.ask("nearest", question)
    check_shape("/v1/nearest", answer, question)
    assert (answer["products"][0]["row"], answer["products"][0]["changes"]) == ({"unit": "C3"}, {})
    assert [service.post(route, {}).status for route in ("sample", "forecast")] == [403, 403]


def test_the_owner_gets_samples_and_forecasts(shop, check_shape):
    question = {"choices": {"line": "road"}, "orders": 5}
    sample, forecast = (shop.ask(route, question) for route in ("sample", "forecast"))
    check_shape("/v1/sample", sample, question)
    check_shape("/v1/forecast", forecast, question)
    assert sample["csv"].count("road") >= 5
    assert forecast["take_rates"]["line"]["road"] == pytest.approx(1)
