import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.schema import CONFIG_DIR
from ns_reasoner_ros.settings import Settings, load_settings, settings_from_parameters


def load(tmp_path, text):
    (tmp_path / "robot.yaml").write_text(text)
    return load_settings(tmp_path / "robot.yaml")


def test_the_shipped_files():
    assert load_settings(None) == Settings()
    assert load_settings(CONFIG_DIR / "desktop.yaml") == Settings()
    assert load_settings(CONFIG_DIR / "replay.yaml") == Settings()
    assert load_settings(CONFIG_DIR / "jetson.yaml").inference.backend == "tensorrt"


def test_nested_and_dotted_names_in_any_of_our_nodes_sections(tmp_path):
    settings = load(
        tmp_path,
        """
        /**: {ros__parameters: {use_sim_time: true, inference: {threads: 3}}}
        robot1: {question_service: {ros__parameters: {memory.retention_sec: 600}}}
        /robot1/scene_parser: {ros__parameters: {camera: head, inference.backend: cpu}}
        camera_driver: {ros__parameters: {exposure: 3}}
        """,
    )
    assert (settings.inference.threads, settings.inference.backend) == (3, "cpu")
    assert settings.memory.retention_sec == 600


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("/**: {ros__parameters: {inference.thread: 2}}", "inference.thread"),
        ("/**: {ros__parameters: {inferense.threads: 2}}", "inferense"),
        ("/**: {ros__parameters: {inference.threads: -1}}", "inference.threads: .*greater than or equal"),
        ("/**: {ros__parameters: {inference.threads: on}}", "inference.threads: .*a number"),
        ("/**: {ros__parameters: {scene: 1, scene.x: 2}}", "scene is a group"),
        ("inference: {threads: 2}", "ros__parameters"),
        ("", "ros__parameters"),
        ("/**: {ros__parameters: {inference.backend: CPU}}", "inference.backend: .* or 'cpu', not 'CPU'"),
        ("/**:\n  ros__parameters:\n    memory: {}\n    memory: {}", '"memory" is given twice; line 4'),
        ("/**:\n\tros__parameters: {}", "line 2.*never tabs"),
        ("```yaml\na: 1\n```", "Line 1 has a Markdown fence"),
        ("a:\n  b:\u00a01\n  c: 2", "Line 2 has a no-break space"),
        ("a: [", "not valid YAML"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(ReasonerError, match=message):
        load(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_with_anchors(tmp_path, encoding):
    text = "a: &a {threads: 1}\r\n\r\n/**: {ros__parameters: {inference: {<<: *a, threads: 2}}}\r\n"
    (tmp_path / "robot.yaml").write_bytes(text.encode(encoding))
    assert load_settings(tmp_path / "robot.yaml").inference.threads == 2


def test_every_setting_is_refused_by_name_when_misspelt_or_out_of_range():
    for stage, group in Settings():
        for field, schema in group.model_json_schema()["properties"].items():
            name = f"{stage}.{field}"
            mistakes = [{f"{name}x": getattr(group, field)}]
            if schema.get("type") in ("number", "integer"):
                mistakes += [{name: value} for value in (-1e9, float("nan"), "fast")]
            for mistake in mistakes:
                with pytest.raises(ReasonerError, match=name):
                    settings_from_parameters(mistake, origin=mistake.values())
