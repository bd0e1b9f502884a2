import pytest

from features.batch.listing import list_jobs
from features.batch.options import OPTIONS
from tests.features.batch.fixtures import listed
from textlapse.errors import InputError
from textlapse.keywords import Making


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_csv_is_read_as_spreadsheets_save_it(tmp_path, encoding, delimiter):
    rows = 'Video|Text|Speed\r\ncafé.mp4|"=Sauté ½ cup\r\nServe"|4\r\n||\r\n'.replace("|", delimiter)
    (tmp_path / "jobs.csv").write_bytes(rows.encode(encoding))
    [job] = list_jobs(tmp_path / "jobs.csv", tmp_path, {})
    assert (job.video, job.options["text"]) == (tmp_path / "café.mp4", "=Sauté ½ cup\nServe")


def test_a_job_has_every_option_of_make():
    assert OPTIONS.keys() == Making.__optional_keys__ - {"overwrite"}


def test_a_row_and_the_command_say_the_same(tmp_path):
    [row] = listed(
        tmp_path,
        "sep=;\nMy shorts;\n"
        "Video;Length (s);Max speed;Keep;Avoid;Style;Speech;No subtitles;Size;FPS;Quality;Report;Notes\n"
        'a.mp4;2,5;1\xa0200;"0-1; 2-2,5";ads;Skim;WAHR;x;720p;12,5;18,0;yes;for Ann\n',
    )
    arguments = "--length 2,5 --max-speed 1200x --keep 0-1 --keep 2-2.5 --avoid ads --style skim --speech"
    arguments += " --no-subtitles --size 720 --fps 25/2 --quality 18 --report"
    [bare] = listed(tmp_path, "video\na.mp4", *arguments.split())
    assert row.options == bare.options
    assert row.options == {
        "length": 2.5,
        "max_speed": 1200,
        "keep": ["0-1", "2-2.5"],
        "avoid": ["ads"],
        "style": "skim",
        "speech": True,
        "subtitles": False,
        "size": 720,
        "fps": 12.5,
        "quality": 18,
        "report": str(tmp_path / "a-short.html"),
    }


@pytest.mark.parametrize(
    ("row", "arguments", "options"),
    [
        ("scorer\na.mp4,highlight", "--text cats", {"scorer": "highlight"}),
        ("text\na.mp4,cats", "--scorer highlight --weights w", {"text": "cats"}),
        ("scorer\na.mp4,clip", "--scorer vdan-s --weights w", {"scorer": "clip"}),
        ("style\na.mp4,agent", "--scorer clip", {"style": "agent"}),
        ("captions,report\na.mp4,no,no", "--captions --report", {"captions": False}),
    ],
)
def test_a_row_sets_aside_what_it_rules_out(tmp_path, row, arguments, options):
    [job] = listed(tmp_path, f"video,{row}", "--speed", "4", *arguments.split())
    assert job.options == {"speed": 4, **options}


def test_a_bad_cell_fails_only_its_job(tmp_path):
    jobs = listed(tmp_path, "video,speed,speech\na.mp4,fast,\nb.mp4,4,maybe\nc.mp4,4,\n")
    for job, message in zip(jobs, ("speed is 'fast'", "Write yes or no"), strict=False):
        with pytest.raises(InputError, match=message):
            job.run()
    assert (jobs[2].line, jobs[2].fault) == (4, "")


@pytest.mark.parametrize(
    ("written", "encoding", "stored"),
    [
        ("day\\caf\xe9.mp4", "utf-8", "day/cafe\u0301.mp4"),
        ("day/\u043e\u0442\u043f\u0443\u0441\u043a.mp4", "cp1251", None),
        ("day/\u30e9\u30fc\u30e1\u30f3.mp4", "cp932", None),
    ],
)
def test_a_name_from_another_system_is_found(tmp_path, written, encoding, stored):
    (tmp_path / "day").mkdir()
    (tmp_path / (stored or written)).touch()
    [job] = listed(tmp_path, f"video;speed\n{written};4", encoding=encoding)
    assert (job.video, job.output.parent.name) == (tmp_path / (stored or written), "day")


def test_a_number_that_is_ambiguous_fails_only_its_job(tmp_path):
    jobs = listed(tmp_path, "video;length;fps;keep\na.mp4;2;23.976\nb.mp4;2;;1.200-1.300\nc.mp4;2;")
    assert ["two ways" in job.fault for job in jobs] == [True, True, False]


@pytest.mark.parametrize(
    ("cell", "stretches"),
    [
        ("1-2,5-6", ["1-2", "5-6"]),
        ("0:01-0:02,0:05-", ["0:01-0:02", "0:05-"]),
        ("1-2,5", ["1-2.5"]),
        ("1,5-2,5, 7-8; 9-9,5", ["1.5-2.5", "7-8", "9-9.5"]),
    ],
)
def test_a_comma_divides_stretches_or_marks_decimals(tmp_path, cell, stretches):
    [row] = listed(tmp_path, f'video,speed,keep\na.mp4,2,"{cell}"')
    [bare] = listed(tmp_path, "video,speed\na.mp4,2", "--keep", cell)
    assert row.options["keep"] == bare.options["keep"] == stretches


def test_a_folder_gives_each_video_its_own_result_and_the_text_beside_it(tmp_path):
    for name in (
        "a.mov",
        "A.mp4",
        "a.txt",
        "day/b.mp4",
        "old-short.mp4",
        ".receipts/old-short.mp4",
        "notes.pdf",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    jobs = list_jobs(tmp_path, tmp_path, {"speed": 10})
    outputs = {job.name: str(job.output.relative_to(tmp_path)) for job in jobs}
    assert outputs == {"A.mp4": "A-short.mp4", "a.mov": "a-short-2.mp4", "day/b.mp4": "day/b-short.mp4"}
    assert jobs[1].options["text_file"] == tmp_path / "a.txt"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("video,lenght\na.mp4,5", "a column 'lenght'"),
        ("video,text\na.mp4,cats", "Give --length or --speed"),
        ("video,speed,output\na.mp4,5,../elsewhere.mp4", "lies outside"),
        ("video,speed,output\na.mp4,5,b.mp4\nb.mp4,5,", "another job's output or video"),
        ("video,speed,report\na.mp4,5,../elsewhere.html", "lies outside"),
        ("video,speed,text_file,report\na.mp4,5,a-short.html,yes", "another job's output or video"),
        ('video,speed,text\na.mp4,5,"cats\nb.mp4,5,dogs', "line 2: a double quote is not closed"),
        ("video,length (min)\na.mp4,2", "a column 'length_min'"),
        ("video,speed\n", "holds no videos"),
    ],
)
def test_a_list_that_cannot_work_is_refused_before_any_job(tmp_path, rows, message):
    (tmp_path / "jobs.csv").write_text(rows)
    with pytest.raises(InputError, match=message):
        list_jobs(tmp_path / "jobs.csv", tmp_path, {})


def test_a_length_that_a_spreadsheet_may_have_taken_for_hours_is_refused(tmp_path):
    lengths = ["01:30:00", "1:30:00 AM", "00:45:00", "1:30", "00:01:30", "1h30m"]
    jobs = listed(tmp_path, "video,length\n" + "".join(f"a.mp4,{length}\n" for length in lengths))
    assert ["ambiguous" in job.fault for job in jobs[:3]] == [True] * 3
    assert "1m30s or 1h30m" in jobs[0].fault
    assert [job.options["length"] for job in jobs[3:]] == [90, 90, 5400]


@pytest.mark.parametrize("row", [",Total,90", ",TOTAL:,90", ",Summe,90", "Grand Total,,90"])
def test_a_row_of_sums_is_no_job(tmp_path, row):
    jobs = listed(tmp_path, f"notes,video,length\ntotal,a.mp4,30\n,total.mp4,60\n{row}")
    assert [job.name for job in jobs] == ["a.mp4", "total.mp4"]


def test_several_audio_tracks_are_no_decimal_number(tmp_path):
    rows = "video;speed;audio_track\na.mp4;4;1,2\na.mp4;4;all\na.mp4;4;2\na.mp4;4;"
    jobs = listed(tmp_path, rows, "--audio-track", "2,3")
    assert [job.options["audio_track"] for job in jobs] == [(1, 2), "all", 2, (2, 3)]
