use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use crate::support::*;

fn spawn(line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_escalar"));
    command
        .args(line.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Each line is answered while the pipe is still open. The time limit only turns a hang into a failure.
#[test]
fn a_slow_pipe_gets_each_answer_before_it_sends_more() {
    let signer = Signer::new(P256);
    let row = format!("{},{},hi\n", hex(signer.spki()), hex(signer.sign("hi")));
    let jobs = [
        (
            "verify --batch -",
            "key,signature,message_text\n",
            row.as_str(),
            "valid",
        ),
        ("mul --curve P-256 --points - 0", "", "G\n", "O"),
    ];
    for ((command, header, row, answer), threads) in
        jobs.into_iter().flat_map(|job| [(job, 1), (job, 2)])
    {
        let mut child = spawn(&format!("{command} --threads {threads}"));
        let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, answers) = channel();
        std::thread::spawn(move || {
            BufReader::new(stdout)
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        stdin.write_all(header.as_bytes()).unwrap();
        for number in 1..=3 {
            stdin.write_all(row.as_bytes()).unwrap();
            assert_eq!(
                answers.recv_timeout(Duration::from_secs(60)),
                Ok(format!("row {number}: {answer}"))
            );
        }
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_batch_ends_when_its_reader_leaves_though_its_input_stays_open() {
    for threads in [1, 2] {
        let mut child = spawn(&format!("verify --batch - --threads {threads}"));
        drop(child.stdout.take());
        let mut stdin = child.stdin.take().unwrap();
        // Another test's child may hold the pipe for a moment, so keep the rows coming.
        let mut next = &b"key,signature,digest\n"[..];
        while stdin.write_all(next).is_ok() {
            next = b"00,00,00\n";
        }
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), &output.stderr[..]),
            (Some(2), &[][..])
        );
    }
}
