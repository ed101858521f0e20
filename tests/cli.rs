//! `check`, `eval`, `diff` and `export --to rego`, run as people run them.

use std::fs;
use std::io::{BufRead as _, BufReader, Write as _};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use testing::{document, rule, test};

use crate::support::{command, has_chinese, printed};

struct Folder(TempDir);

struct Done {
    code: i32,
    out: String,
    errors: String,
}

impl Folder {
    fn with(files: &[(&str, &Value)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content.to_string()));
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = command(&Vec::from_iter(arguments.split(' ')));
        command.current_dir(&self.0);
        command
    }

    fn start(&self, arguments: &str) -> Child {
        self.command(arguments).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn run(&self, arguments: &str) -> Done {
        let done = self.start(arguments).wait_with_output().unwrap();
        let [out, errors] = [done.stdout, done.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Done { code: done.status.code().unwrap(), out, errors }
    }

    /// Asserts that the input is refused with a message that has each of `words`.
    fn refuses(&self, arguments: &str, words: &[&str]) -> Done {
        let done = self.run(arguments);
        assert_eq!(done.code, 2, "{}", done.errors);
        words.iter().for_each(|word| assert!(done.errors.contains(word), "{word:?} is not in {:?}", done.errors));
        done
    }
}

fn limit(key: &str, amount: u32) -> Value {
    document(json!({
        "key": key,
        "fields": [{"path": "amount", "label": "Amount", "type": "number"}],
        "rules": [rule("small", test("amount", "at_most", amount), "APPROVE")],
    }))
}

fn decisions(out: &str) -> Vec<Value> {
    out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["decision"].clone()).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn files_read_the_same_however_an_editor_saved_them() {
    let folder = Folder::with(&[]);
    let policy = limit("p", 100).to_string();
    let requests = "{\"amount\": 100}\r\n\r\n{\"amount\": 101}";
    let encodings: [fn(&str) -> Vec<u8>; 3] = [|text| text.into(), |text| format!("\u{feff}{text}").into(), utf16];
    for encode in encodings {
        folder.write("p.json", encode(&policy));
        folder.write("in.jsonl", encode(requests));
        assert_eq!(decisions(&folder.run("eval p.json --input in.jsonl").out), ["APPROVE", "REJECT"]);
    }
}

#[test]
fn a_folder_is_searched_for_visible_json_files() {
    let policy = limit("a", 1);
    let other = json!({});
    let files =
        [("d/a.json", &policy), ("d/deep/B.JSON", &limit("b", 1)), ("d/.vscode/a.json", &other), ("e/a.txt", &other)];
    let folder = Folder::with(&files);
    assert!(folder.run("check d").out.contains("Checked 2 documents: 0 errors"));
    folder.refuses("check d e", &["e: ", "no documents"]);
    folder.refuses("check nowhere.json", &["nowhere.json"]);
}

#[test]
fn an_unusable_document_is_named_with_the_place_and_the_cause() {
    let mut wrong = limit("p", 1);
    wrong["rules"][0]["when"]["value"] = "1".into();
    let folder = Folder::with(&[("wrong.json", &wrong), ("a.json", &limit("p", 1)), ("b.json", &limit("p", 2))]);
    folder.write("twice.json", "{\n\"key\": \"a\",\n\"key\": \"b\"}");
    folder.write("latin.json", b"{\"name\": \"caf\xe9\"}");
    folder.refuses("check wrong.json", &["wrong.json", "rule \"small\"", "needs a number"]);
    folder.refuses("check twice.json", &["twice.json", "line 3", "\"key\" is repeated"]);
    folder.refuses("check latin.json", &["latin.json", "line 1", "unicode"]);
    folder.refuses("eval a.json b.json --input -", &["a.json", "b.json", "\"p\""]);
    fs::File::create(folder.0.path().join("huge.json")).unwrap().set_len(1 << 32).unwrap();
    folder.refuses("check huge.json", &["huge.json", "32 MiB"]);
}

#[test]
fn eval_stops_at_a_bad_line_and_names_it() {
    let folder = Folder::with(&[("p.json", &limit("p", 100))]);
    let padded = |bytes: usize| format!("{{\"amount\": 1{}}}", " ".repeat(bytes - 13));
    let bad_lines = [
        ("[]".into(), "not a JSON object"),
        ("{\"a\": 1, \"a\": 2}".into(), "is repeated at column"),
        (padded(model::limits::REQUEST_BYTES + 1), "1 MiB"),
        (format!("{}{{}}", " ".repeat(2 << 20)), "1 MiB"),
    ];
    for (line, cause) in bad_lines {
        folder.write("in.jsonl", format!("{}\r\n\n{line}\n{{}}\n", padded(model::limits::REQUEST_BYTES)));
        let done = folder.refuses("eval p.json --input in.jsonl", &["in.jsonl, line 3", cause]);
        assert_eq!(decisions(&done.out), ["APPROVE"]);
    }
}

#[test]
fn eval_answers_each_line_at_once_and_ends_quietly_when_its_reader_leaves() {
    let folder = Folder::with(&[("p.json", &limit("p", 100))]);
    let mut child = folder.start("eval p.json --input -");
    let mut requests = child.stdin.take().unwrap();
    let mut answer = String::new();
    writeln!(requests, "{{\"amount\": 5}}").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut answer).unwrap();
    assert_eq!(decisions(&answer), ["APPROVE"]);
    // A process that another test is just starting may hold the pipe open for a moment.
    while writeln!(requests, "{{}}").is_ok() {}
    let done = child.wait_with_output().unwrap();
    assert_eq!((done.status.code(), &done.stderr[..]), (Some(141), &[][..]));
}

#[test]
fn check_fails_on_an_error_finding() {
    let mut policy = limit("p", 100);
    policy["tests"] = json!([
        {"name": "small", "input": {"amount": 5}, "expect": "APPROVE"},
        {"name": "large\nChecked \u{1b}[2J", "input": {"amount": 500}, "expect": "APPROVE"},
    ]);
    let folder = Folder::with(&[("p.json", &policy)]);
    let text = folder.run("check p.json");
    assert_eq!(text.code, 1);
    assert!(text.out.contains("error[failing-test]: p.json: test \"large"), "{}", text.out);
    assert!(text.out.ends_with("Tests passed: 1 of 2.\n") && !text.out.contains('\u{1b}'), "{}", text.out);

    let report: Value = serde_json::from_str(&folder.run("check p.json --format json").out).unwrap();
    let finding = report["findings"].as_array().unwrap().iter().find(|finding| finding["severity"] == "error").unwrap();
    assert_eq!((&finding["code"], &finding["document"]), (&json!("failing-test"), &json!("p")));
}

#[test]
fn exporting_again_drops_stale_policies_and_keeps_other_files() {
    let folder = Folder::with(&[("a.json", &limit("team/a", 1)), ("b.json", &limit("team/b", 2))]);
    assert_eq!(folder.run("export a.json b.json --to rego --out out").code, 0);
    let module = |name| folder.read(&format!("out/policy_canvas/policies/team.{name}.policy.rego"));
    assert!(module("a").is_some() && module("b").is_some() && folder.read("out/.manifest").is_some());

    let theirs = ["out/.manifest", "out/notes.txt", "out/policy_canvas/policies/theirs.rego"];
    theirs.iter().for_each(|name| folder.write(name, "theirs"));
    assert_eq!(folder.run("export b.json --to rego --out out").code, 0);
    assert!(module("a").is_none() && module("b").is_some());
    theirs.iter().for_each(|name| assert_eq!(folder.read(name).as_deref(), Some("theirs")));
    folder.refuses("export b.json --to rego --out a.json", &["cannot write a.json"]);
}

#[test]
fn diff_passes_only_when_every_decision_is_the_same() {
    let files = [("old.json", &limit("p", 100)), ("same/p.json", &limit("q", 100)), ("new.json", &limit("p", 200))];
    let folder = Folder::with(&files);
    let same = folder.run("diff old.json same");
    assert_eq!((same.code, &*same.out), (0, "Equivalent: every request is decided as before.\n"));

    let raised = folder.run("diff old.json new.json");
    assert_eq!(raised.code, 1);
    assert!(raised.out.contains("• Reject → Approve: Amount is above 100, up to 200\n"), "{}", raised.out);

    folder.write("none/.gitkeep", "");
    let first: Value = serde_json::from_str(&folder.run("diff none new.json --format json").out).unwrap();
    assert_eq!((&first["equivalent"], &first["changes"][0]["to"]["decision"]), (&json!(false), &json!("APPROVE")));
    folder.refuses("diff nowhere new.json", &["nowhere"]);
}

#[test]
fn a_question_about_a_table_names_the_flag_that_answers_it() {
    let folder = Folder::with(&[]);
    folder.write("rules.csv", "amount,outcome\n\"<= 1,500\",allow");
    folder.refuses("import rules.csv --out p.json", &["cell A2", "--comma thousands", "--outcome allow=APPROVE"]);
    assert_eq!(folder.read("p.json"), None);
    assert_eq!(folder.run("import rules.csv --out p.json --comma thousands --outcome allow=APPROVE").code, 0);

    assert_eq!(folder.run("export p.json --to xlsx --out p.xlsx").code, 0);
    assert_eq!(folder.run("import p.xlsx --out again.json").code, 0);
    assert_eq!(folder.read("again.json"), folder.read("p.json"));

    // The outcomes are 通过 and 拒绝.
    let rows = b"age min,country,result\n18,not listed,\xcd\xa8\xb9\xfd\n21,not listed,\xbe\xdc\xbe\xf8\nSee page 2";
    folder.write("loans.csv", rows);
    folder.refuses("import loans.csv --out q.json", &["Line 2", "--encoding gb18030"]);
    let flags = ["--field 'age min=age' --test 'age min=at_least'", "--cell 'B2,B3=not(listed)'", "--skip-row 4"];
    folder.refuses("import loans.csv --out q.json --encoding gbk", &flags);
    let answers = "--cell A1=age --test age=at_least --cell B2,B3=not(listed) --skip-row 4";
    assert_eq!(folder.run(&format!("import loans.csv --out q.json --encoding gbk {answers}")).code, 0);
    folder.write("ages.csv", "age,country\n17,DE\n19,DE\n19,listed");
    assert_eq!(decisions(&folder.run("eval q.json --input ages.csv").out), ["REJECT", "APPROVE", "REJECT"]);

    folder.write("cases.csv", "Case;Sum\na;1500,0\nb;1500,5");
    assert_eq!(decisions(&folder.run("eval p.json --input cases.csv --field Sum=amount").out), ["APPROVE", "REJECT"]);
}

#[test]
fn machines_are_checked_run_compared_and_exported_beside_policies() {
    let machine = |to: &str| {
        let transitions = [format!("a go {to}"), "a wait b".into()];
        json!(model::Document::Machine(testing::draft_machine(
            json!({"states": ["a", "b"], "transitions": transitions})
        )))
    };
    let policy = limit("limit", 100);
    let old = machine("a");
    let new = machine("b");
    let folder =
        Folder::with(&[("old/l.json", &policy), ("old/m.json", &old), ("new/l.json", &policy), ("new/m.json", &new)]);
    let out = |arguments, code| {
        let done = folder.run(arguments);
        assert_eq!(done.code, code, "{arguments}: {}", done.errors);
        done.out
    };
    assert!(out("check old", 0).contains("2 documents"));
    assert!(out("diff old new", 1).contains("In a, go now leads to b."));
    folder.write("events", r#"{"event": "go"}"#);
    assert!(out("eval new/m.json --input events", 0).starts_with(r#"{"state":"b","accepted":true"#));

    out("export new/m.json --to scxml --out m.scxml", 0);
    out("import m.scxml --out back.json", 0);
    out("diff new/m.json back.json", 0);
    out("export new/l.json --to xstate --out l.mjs", 2);
    for (arguments, kept) in [("export new --to rego --out b", true), ("export new/l.json --to rego --out b", false)] {
        out(arguments, 0);
        assert_eq!(folder.read("b/policy_canvas/machines/p.machine.rego").is_some(), kept);
    }
}

/// `value` without the texts that are for people.
fn without_prose(value: Value) -> Value {
    const PROSE: &str = "title message label when phrase example_sentence decided_by badges details summary note heading lines sentence";
    match value {
        Value::Array(items) => items.into_iter().map(without_prose).collect(),
        Value::Object(entries) => {
            let entries = entries.into_iter().map(|(key, value)| match PROSE.split(' ').any(|prose| prose == key) {
                true => (key, Value::Null),
                false => (key, without_prose(value)),
            });
            entries.collect()
        }
        other => other,
    }
}

#[test]
fn check_and_diff_speak_chinese_with_the_same_keys_codes_and_exit_codes() {
    let mut failing = limit("p", 100);
    failing["tests"] = json!([{"name": "large", "input": {"amount": 500}, "expect": "APPROVE"}]);
    let folder = Folder::with(&[("old.json", &failing), ("new.json", &limit("p", 200))]);

    let check = folder.run("check old.json --lang zh-CN");
    assert_eq!(check.code, 1);
    assert!(check.out.contains("错误[failing-test]: old.json"), "{}", check.out);
    assert!(check.out.ends_with("1 个测试中通过 0 个。\n"), "{}", check.out);
    let diff = folder.run("--lang=zh-CN diff old.json new.json");
    assert_eq!(diff.code, 1);
    assert!(diff.out.contains("• 拒绝 → 通过：Amount"), "{}", diff.out);
    for line in check.out.lines().chain(diff.out.lines()).filter(|line| !line.is_empty()) {
        assert!(has_chinese(line) && !line.contains(" is "), "{line}");
    }

    for arguments in ["check old.json --format json", "diff old.json new.json --format json"] {
        let [english, chinese] = ["en", "zh-CN"].map(|tag| folder.run(&format!("{arguments} --lang {tag}")).out);
        assert!(has_chinese(&chinese) && !has_chinese(&english), "{english}{chinese}");
        assert_eq!(without_prose(english.parse().unwrap()), without_prose(chinese.parse().unwrap()));
    }
}

#[test]
fn import_asks_in_chinese_and_writes_the_same_document() {
    let folder = Folder::with(&[]);
    folder.write("rules.csv", "amount,outcome\n\"<= 1,500\",allow");
    let asked =
        folder.refuses("import rules.csv --out p.json --lang zh-CN", &["错误：", "A2", "请加上 --comma thousands"]);
    assert!(asked.errors.lines().all(has_chinese), "{}", asked.errors);
    for tag in ["en", "zh-CN"] {
        let answers = "--comma thousands --outcome allow=APPROVE";
        assert_eq!(folder.run(&format!("import rules.csv --out {tag}.json --lang {tag} {answers}")).code, 0);
    }
    assert_eq!(folder.read("en.json"), folder.read("zh-CN.json"));
}

#[test]
fn what_eval_and_export_write_for_programs_is_the_same_in_every_language() {
    let pay = json!({"id": "pay", "risk_level": "low", "roles": ["clerk"]});
    let folder = Folder::with(&[
        ("d/p.json", &limit("p", 100)),
        ("d/c.json", &testing::catalog_document(json!({"actions": [pay]}))),
    ]);
    folder.write("in.jsonl", "{}\n{\"action\": {\"name\": \"pay\"}}");
    let [english, chinese] = ["en", "zh-CN"].map(|tag| {
        assert_eq!(folder.run(&format!("export d --to rego --out {tag} --lang {tag}")).code, 0);
        let module = |key| folder.read(&format!("{tag}/policy_canvas/policies/{key}.policy.rego")).unwrap();
        [folder.run(&format!("eval d --input in.jsonl --lang {tag}")).out, module("p"), module("action-catalog")]
    });
    assert_eq!(decisions(&english[0]), ["REJECT", "REJECT"]);
    assert_eq!(english, chinese);
}

#[test]
fn the_language_is_the_options_or_else_the_variables_and_never_the_locales() {
    let folder = Folder::with(&[]);
    let error = |arguments, name, value| printed(folder.command(arguments).env(name, value).output().unwrap(), 2);
    assert!(error("check none.json", "POLICY_CANVAS_LANG", "zh-CN").starts_with("错误：none.json：文件或文件夹不存在"));
    for (arguments, name, value) in [
        ("check none.json --lang en", "POLICY_CANVAS_LANG", "zh-CN"),
        ("check none.json", "POLICY_CANVAS_LANG", ""),
        ("check none.json", "LC_ALL", "zh_CN.UTF-8"),
    ] {
        assert!(error(arguments, name, value).starts_with("error: none.json: No such file"), "{name}={value}");
    }
    folder.refuses("check none.json --lang fr", &["'fr'", "--lang", "en and zh-CN"]);
}

#[test]
fn the_help_and_wrong_arguments_are_in_chinese_too() {
    let folder = Folder::with(&[]);
    for command in ["", "serve ", "import ", "export ", "user add "] {
        let help = folder.run(&format!("{command}--help --lang zh-CN"));
        assert!(help.code == 0 && help.out.contains("用法：") && help.out.contains("显示帮助"), "{}", help.out);
        let english = ["Usage", "Options", "Print", "default", "env:", "ossible values", " the "];
        assert!(!english.iter().any(|word| help.out.contains(word)), "{}", help.out);
    }
    folder.refuses("check --lang zh-CN", &["缺少必需的参数", "DOCS"]);
    folder.refuses("check a --lang zh-CN --format xml", &["xml", "可选值为 text, json"]);
    folder.refuses("import a --out b --type a=b --lang zh-CN", &["应为以下之一"]);
}
