//! Data files, as people save them.

use annai_kanren::{Place, Source};
use annai_problem::{Example, Problem, ProblemError};

const CLEAN: [&str; 2] = ["(check-equal? (f 1 '(2 3)) #t)", "(check-equal? (f -4 '()) #f)"];

fn read(name: &str, text: &str) -> Result<Problem, ProblemError> {
    Problem::read(&Source::new(name, text), &[])
}

fn checks(problem: &Problem) -> Vec<String> {
    problem.examples().iter().map(Example::to_string).collect()
}

#[test]
fn every_spelling_gives_the_same_examples() {
    let one = r#"{"args": [1, [2, 3]], "output": true}"#;
    let two = r#"{"id": 7, "output": false, "args": [-4, []]}"#;
    for (name, text, lines, skipped) in [
        ("a.json", &*format!("[\n{one},\n{two}\n]"), [2, 3], &[][..]),
        ("a.jsonl", &format!("{one}\n\n{two}\n"), [1, 3], &[]),
        ("A.JSON", &format!("{one}\n{two}"), [1, 2], &[]),
        ("a.csv", "1,(2 3),#t\n-4,(),#f\n", [1, 2], &[]),
        ("a.csv", "1, (2 3) , true\n\n,,\n-4,[],false", [1, 4], &[]),
        ("a.csv", "n,xs,Output\n1,\"[2,\n3]\",TRUE\n-4,[],FALSE\n", [2, 4], &[]),
        ("a.csv", "n;xs;result;;\n1;[2, 3];#t;;\n-4;[];#f;;\n", [2, 3], &[]),
        ("a.csv", "1.0,\"[2.0, 3]\",True\n-4E+00,[],False\n", [1, 2], &[]),
        ("a.tsv", "\t1\t[2,3]\t#t\n\t-4\t()\t#f\n", [1, 2], &[]),
        ("a.csv", "My tests,,\n\nn,the list,ok?\n1,(2 3),#t\n-4,(),#f\n", [4, 5], &[1, 3]),
        ("a.csv", "n,xs,output\n-,-,-\n1,(2 3),#t\n-4,(),#f\n", [3, 4], &[1, 2]),
        (
            "a.csv",
            "| n | xs | out |\n|--:|---|---|\n| 1 | (2 3) | #t |\n|-4|()|#f|",
            [3, 4],
            &[1, 2],
        ),
        ("a.csv", "Saved,2024-01-31\nn,xs,out\n1,(2 3),#t\n-4,(),#f\n", [3, 4], &[1, 2]),
    ] {
        for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let problem = read(name, &text).expect(&text);
            assert_eq!(checks(&problem), CLEAN, "{text}");
            assert!(problem.examples().iter().map(|it| it.place.line()).eq(lines), "{text}");
            assert_eq!(Vec::from_iter(problem.skipped_rows().iter().map(Place::line)), skipped);
        }
    }
}

#[test]
fn values_keep_their_kinds() {
    let json = r#"{"input": ["a\n", 2.5, 1e2, 123456789012345678901234567890, {"b": [1], "a": 2}],
                   "output": null}"#;
    let expected = r#"("a\n" 2.5 100 123456789012345678901234567890 ((a . 2) (b 1)))"#;
    assert_eq!(
        checks(&read("a.json", json).unwrap()),
        [format!("(check-equal? (f '{expected}) 'null)")]
    );
    let csv = "a,b,c,output\nword,\"\"\"word\"\"\",(a . 1/2),[a b]";
    let expected = "(check-equal? (f 'word \"word\" '(a . 1/2)) '(a b))";
    assert_eq!(checks(&read("a.csv", csv).unwrap()), [expected]);
}

#[test]
fn a_word_means_the_same_in_a_list_as_alone_and_python_is_understood() {
    for (cell, expected) in [
        ("[True]", "(#t)"),
        ("[[True, False], None]", "((#t #f) null)"),
        ("[ True False]", "(#t #f)"),
        ("(TRUE (false . None) 2.0 |True| |nan| -inf.0)", "(#t (#f . null) 2 True nan -inf.0)"),
        ("None", "null"),
        ("[(1, 2), (3,), ()]", "((1 2) (3) ())"),
        (r#"['True, (', "it's", '\'"\xe9\n']"#, r#"("True, (" "it's" "'\"é\n")"#),
        ("{'b': (1,), 'a': None}", "((a . null) (b 1))"),
        ("'12'", "\"12\""),
    ] {
        let problem =
            read("a.csv", &format!("1,\"{}\" \n", cell.replace('"', "\"\""))).expect(cell);
        assert_eq!(problem.examples()[0].result.to_string(), expected);
    }
}

#[test]
fn the_rest_of_a_column_can_settle_a_doubtful_cell() {
    for (cells, first) in [
        ("(4);3;(1 2)", "(4)"),
        ("(4);-3", "(4)"),
        ("[4];3", "(4)"),
        ("1.200;3;0.5", "1.2"),
        ("1.200;3.000", "1.2"),
    ] {
        let rows = cells.split(';').zip(0..).map(|(cell, row)| format!("{row},{cell}\n"));
        let problem = read("a.csv", &rows.collect::<String>()).expect(cells);
        assert_eq!(problem.examples()[0].result.to_string(), first);
    }
}

#[test]
fn punctuation_in_a_json_string_stays_there() {
    let json = r#"{"input":{"b":0,"a\"":["], \\",{},[[]],true],"b" : "{:"},"output":""}"#;
    let expected = r#"(check-equal? (f '((|a"| "], \\" () (()) #t) (b . "{:"))) "")"#;
    assert_eq!(checks(&read("a.json", json).unwrap()), [expected]);
}

#[test]
fn a_file_past_a_limit_is_refused_before_its_values_are_read() {
    // Reading the first row would give another error.
    let rows = format!("1,$2\n{}", "1,2\n".repeat(10_000_000));
    let words = format!("{}1,2", "(".repeat(60_000_000));
    for (text, message) in [(rows, "10000000 examples"), (words, "60000000 numbers, words")] {
        let error = read("a.csv", &text).unwrap_err().kind.to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_bad_row_is_named_by_its_line() {
    let good = r#"{"input": 1, "output": 2}"#;
    let after = |row: &str| format!("{good}\n{row}\n{good}");
    let deep = format!(r#"{{"output": 1, "input": {}{}}}"#, "[".repeat(5000), "]".repeat(5000));
    for (name, text, line, message) in [
        ("a.jsonl", &*after(r#"{"input": 1}"#), 2, "an object with \"output\""),
        ("a.jsonl", &after(r#"{"input": 1, "args": [1], "output": 2}"#), 2, "an object with"),
        ("a.jsonl", &after("[1, 2]"), 2, "an object with"),
        ("a.jsonl", &after(r#"{"input": é, "output": 2}"#), 2, "2:11: bad JSON: expected value"),
        ("a.jsonl", &after(r#"{"input": 1, "output": 2"#), 3, "(see a.jsonl:2:1)"),
        ("a.jsonl", &after(r#"{"args": [1, 2], "output": 2}"#), 2, "takes 1 argument"),
        ("a.jsonl", &after(r#"{"input": 1, "output": 3}"#), 2, "different results"),
        ("a.jsonl", &after(&deep), 2, "1000 levels"),
        ("a.json", "[]", 1, "no examples"),
        ("a.csv", "input,output\n", 1, "no examples"),
        ("a.csv", "1,2\n3,\n", 2, "column 2 is empty"),
        ("a.csv", "1,2\n[3,4],5\n", 2, "column 3 is filled"),
        ("a.csv", "1,2\n(3,4\n", 2, "in column 1: this list is never closed"),
        ("a.csv", "1,2\n3,\"4\n5,6\n", 2, "2:3: expected a closing quote"),
        ("a.csv", "1,2\n3,\"4", 2, "a closing quote"),
        ("a.csv", "\"Tests\n1,2\n3,4\n", 1, "a closing quote"),
        ("a.csv", "1,2\n3,\"5\"6\n", 2, "2:3: expected the cell that this quote opens"),
        ("a.tsv", "1\t2\n\"3\t4\n\"5\"\t6\n", 2, "to end at its closing quote"),
        ("a.csv", &format!("{}1,\"\"2\n", "1,2\n".repeat(200)), 201, "its closing quote"),
        ("a.csv", "1,2\n3,-inf\n", 2, "missing or infinite"),
        ("a.csv", "1,2\n3,+Infinity\n", 2, "missing or infinite"),
        ("a.csv", "1,2\n(1 (Inf)),3\n", 2, "missing or infinite"),
        ("a.csv", "1,2\n\"[1.5, nan]\",3\n", 2, "missing or infinite"),
        ("a.csv", "1,2\n[1e999],3\n", 2, "a float can hold"),
        ("a.jsonl", &after(r#"{"input": 1e-999, "output": 2}"#), 2, "a float can hold"),
        ("a.csv", "1,2\n{1: 2},3\n", 2, "strings for keys"),
        ("a.csv", "1,2\n[np.int64(1)],3\n", 2, "Python's lists"),
        ("a.csv", "1,2\n\"(1, 2]\",3\n", 2, "to close the list"),
        ("a.csv", "1,2\n3,two words\n", 2, "one value"),
        ("a.csv", "1,2\n3,4\n5,a;b\n", 3, "one value"),
        ("a.csv", "1,2\n3,'(a)\n", 2, "without quotes"),
        ("a.csv", "1, \"(2)\"\n", 1, "no space"),
        ("a.csv", "1,5;2\n2,5;3\n", 1, "a number such as"),
        ("a.csv", "1,2\n$3,4\n", 2, "a number such as"),
        ("a.csv", "1;2\n1.200;3\n", 2, "could be either"),
        ("a.tsv", "37\t2\n1.200\t3\n", 2, "in column 1: expected 1200 or 1.2"),
        ("a.csv", "1,2\n3,(4)\n5,6\n", 2, "in column 2: expected -4 or [4]"),
        ("a.csv", "1,2\nNaN,3\n", 2, "expected a value"),
        ("a.csv", "1\n2\n", 1, "arguments and then a result"),
        ("a.csv", "fruit,colour\napple,red\n", 1, "a header or an example"),
        ("a.csv", "output,input\n1,2\n", 1, "the result in the last column"),
        ("a.csv", "in,out\n1,2\nin,out\n3,4\n", 3, "repeats the header"),
    ] {
        let error = read(name, text).expect_err(text);
        assert!(error.place.line() == line && error.to_string().contains(message), "{error}");
    }
}

#[test]
fn noisy_examples_may_contradict_each_other() {
    let problem = Problem::read_noisy(&Source::new("a.csv", "1,2\n3,4\n1,5"), &[]).unwrap();
    let sample = problem.sample([2, 0]).unwrap();
    assert_eq!(checks(&sample), ["(check-equal? (f 1) 5)", "(check-equal? (f 1) 2)"]);
    assert!(problem.sample([]).is_none() && problem.sample([3]).is_none());
}

#[test]
fn many_rows_keep_their_own_values_and_lines() {
    let list = |row: usize| format!("({} s{} {})", row % 7, row % 1000, row / 3);
    let text: String = (0..70_000).map(|row| format!("{},{row}\n", list(row))).collect();
    let problem = read("a.csv", &text).unwrap();
    assert_eq!(problem.examples().len(), 70_000);
    for (row, example) in problem.examples().iter().enumerate() {
        let expected = format!("(check-equal? (f '{}) {row})", list(row));
        assert_eq!((example.to_string(), example.place.line()), (expected, row + 1));
    }
}
