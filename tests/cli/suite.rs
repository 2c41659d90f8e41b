//! `annai generate` and `annai suite`.

use std::fs;

use serde_json::Value;

use crate::{annai, command, file_with, folder};

fn lines(arguments: &[&str], input: &str) -> Vec<Value> {
    let finished = command("suite --lang=mini --json", arguments, input).exits(0);
    finished.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn names(lines: &[Value]) -> Vec<&str> {
    lines.iter().map(|line| line["name"].as_str().unwrap()).collect()
}

#[test]
fn a_generated_suite_depends_on_its_seed_alone_and_can_be_solved() {
    let generate = |seed| {
        command("generate --lang=mini --count 20 --examples 5 --histograms --seed", &[seed], "")
    };
    let (suite, again, other) = (generate("3"), generate("3"), generate("4"));
    assert!(suite.stdout == again.stdout && suite.stdout != other.stdout);
    assert!(suite.stderr.contains("program size") && suite.stderr.contains("evalo/cons"));
    let results = lines(&["-", "--jobs", "3"], &suite.stdout);
    assert_eq!(names(&results), (1..=20).map(|n| format!("generated-{n}")).collect::<Vec<_>>());
    assert!(results.iter().all(|line| line["status"] == "solved"));
}

#[test]
fn asking_for_more_programs_than_exist_is_an_error() {
    annai(&["generate", "--lang=mini", "--count", "5", "--size", "2"], "")
        .exits(2)
        .says("distinct problems");
}

#[test]
fn held_out_checks_judge_the_answer() {
    let suite = r#"(problem "right" (check-equal? (f '(a b)) 'a) (check-equal? (f '(1 2)) 1)
                     (held-out (check-equal? (f '(x y)) 'x)))
                   (problem "lucky" (check-equal? (f '(a b)) 'a) (check-equal? (f '(1 2)) 1)
                     (held-out (check-equal? (f '(x y)) 'y)))"#;
    let correct: Vec<Value> =
        lines(&["-"], suite).iter().map(|line| line["correct"].clone()).collect();
    assert_eq!(correct, [true, false]);
    let table = annai(&["suite", "--lang=mini", "-"], suite).stdout;
    assert!(table.contains("overfitted") && table.contains("| 1/2 |"), "{table}");
}

#[test]
fn a_family_grows_until_the_guide_fails() {
    // Dropping the last of N takes about N * N / 2 steps.
    let results = lines(&["drop-last", "--max-steps", "30", "--jobs", "2"], "");
    let (last, before) = results.split_last().unwrap();
    assert!(before.len() > 3 && before.iter().all(|line| line["correct"] == true));
    assert_eq!(last["status"], "step-limit");
    assert!(
        annai(&["suite", "--lang=mini", "repeat", "--largest", "22"], "").stdout.contains("| 22+ ")
    );
}

#[test]
fn shards_divide_a_suite() {
    let shard = |shard| lines(&["bring-to-front", "--largest", "6", "--shard", shard], "");
    assert_eq!(names(&shard("1/3")), ["bring-to-front-2", "bring-to-front-5"]);
    assert_eq!(names(&shard("3/3")), ["bring-to-front-4"]);
    annai(&["suite", "--lang=mini", "repeat", "--shard", "0/3"], "").exits(2);
}

#[test]
fn a_name_stays_text_in_the_plot() {
    let (_folder, path) = file_with("a&b.scm", "(problem \"one\" (check-equal? (f 'a) 'a))");
    let plot = format!("{path}.svg");
    annai(&["suite", "--lang=mini", &path, "--plot", &plot], "").exits(0);
    assert!(fs::read_to_string(plot).unwrap().contains("a&amp;b.scm"));
    annai(&["suite", "--lang=mini", &path, "--plot", &path], "").exits(2);
    assert!(fs::read_to_string(path).unwrap().starts_with("(problem"));
}

#[test]
fn the_papers_table_is_made_from_files_in_its_authors_format() {
    let (folder, _) = folder("");
    let line =
        |body: &str| format!("(q-transform/hint (quote (lambda {body})) (quote ((a b) (1 2))))\n");
    let test = line("(cdr (var ()))") + &line("(cons (quote (var x)) (var ()))");
    fs::write(folder.path().join("test_problems.txt"), test).unwrap();
    for name in ["repeat_test.txt", "drop_last_test.txt", "bring_to_front_test.txt"] {
        fs::write(folder.path().join(name), line("(cdr (var ()))")).unwrap();
    }
    let path = folder.path().to_str().unwrap();
    let table = annai(&["suite", "--lang=mini", "paper", path], "").stdout;
    let cells =
        |row: &str| row.split('|').map(|cell| cell.trim().to_owned()).collect::<Vec<_>>().join(",");
    let rows: Vec<String> = table.lines().map(cells).collect();
    assert_eq!(rows.len(), 8, "{table}");
    assert_eq!(rows[0], ",guide,test,repeat,drop-last,bring-to-front,");
    assert_eq!(rows[6], ",lstm,2/2,1+,2+,2+,");

    fs::write(
        folder.path().join("repeat_test.txt"),
        line("(var ())") + &line("(car (car (var ())))"),
    )
    .unwrap();
    annai(&["suite", "--lang=mini", "paper", path], "").says("repeat_test.txt:2:1");
}

#[cfg(unix)]
#[test]
fn an_interrupt_keeps_the_results_so_far() {
    use std::io::Read;

    let suite = r#"(problem "easy" (check-equal? (f 'a) 'a))
                   (problem "endless" (check-equal? (f 1) 'a) (check-equal? (f 2) 'b))"#;
    let mut child = crate::start(&["suite", "--lang=mini", "-", "--timeout", "100"], suite);
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let finished = crate::signal(child, "INT").exits(130);
    assert!(finished.stdout.contains("| 1/1 |"), "{}", finished.stdout);
}
