import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor.series import NotMeasured, TimeSeries, TimeWindow

WINDOW = TimeWindow(100.4, 120.4)


def each_second(value, first=90, last=130, without=()):
    return [(time, value(time)) for time in range(first, last + 1) if time not in without]


def test_nothing_from_before_or_after_the_window_counts():
    gauge = each_second(lambda time: 50 if WINDOW.holds(time, time) else 900)
    counter = each_second(lambda time: 900 * time - 850 * min(max(time - WINDOW.start, 0), WINDOW.seconds))
    assert TimeSeries.of_gauge(gauge, 1).mean(WINDOW) == pytest.approx(50)
    assert TimeSeries.of_counter(counter, 1).mean(WINDOW) == pytest.approx(50)


def test_a_ramp_is_not_shifted_by_where_the_readings_fall():
    assert TimeSeries.of_gauge(each_second(lambda time: time - 90), 1).mean(WINDOW) == pytest.approx(20.4, rel=0.001)


def test_uncertainty_about_a_clock_keeps_the_readings_at_the_ends_out():
    readings = each_second(lambda time: 50 if 102 <= time <= 119 else 900)
    assert TimeSeries.of_gauge(readings, 1).mean(TimeWindow(100.4, 120.4, uncertainty=1)) == pytest.approx(50)


def test_the_peak_is_that_of_a_second_whatever_the_interval():
    readings = [(tenth / 10, 100 if tenth in (50, 51) else 0) for tenth in range(101)]
    assert TimeSeries.of_means(readings, 0.1).peak(TimeWindow(0, 10)) == pytest.approx(20)
    assert TimeSeries.of_means(readings, 0.1).peak(TimeWindow(4.7, 5.2)) == pytest.approx(40)


def test_a_counter_wraps_at_its_limit():
    assert TimeSeries.of_counter(each_second(lambda time: 30 * time % 170), 1, 170).mean(WINDOW) == pytest.approx(30)


@pytest.mark.parametrize("limit", [None, 262143.33])
def test_a_reset_is_no_wrap(limit):
    readings = each_second(lambda time: 30 * (time % 110))
    with pytest.raises(NotMeasured, match="reset"):
        TimeSeries.of_counter(readings, 1, limit).mean(WINDOW)
    assert TimeSeries.of_counter(readings, 1, limit).mean(TimeWindow(111, 130)) == pytest.approx(30)


@pytest.mark.parametrize(
    ("readings", "window", "reason"),
    [
        (each_second(lambda __: 5, without=range(108, 112)), WINDOW, "stalled"),
        (each_second(lambda __: 5, last=116), WINDOW, "stalled"),
        (each_second(lambda __: 5, first=105), WINDOW, "stalled"),
        (each_second(lambda __: 5, without=range(95, 125)), WINDOW, "stalled"),
        (each_second(lambda time: "rubbish" if time == 110 else 5), WINDOW, "rubbish"),
        ([(90, "refused")], WINDOW, "refused"),
        (each_second(lambda __: 5), TimeWindow(100.1, 103.9), "too short"),
        (each_second(lambda __: 5), TimeWindow(100.1, 100.9), "too short"),
    ],
)
def test_what_is_not_measured(readings, window, reason):
    with pytest.raises(NotMeasured, match=reason):
        TimeSeries.of_gauge(readings, 1).mean(window)


def test_trouble_during_the_warm_up_costs_nothing():
    readings = each_second(lambda time: "rubbish" if time == 97 else 5, without=range(91, 96))
    assert TimeSeries.of_gauge(readings, 1).mean(WINDOW) == pytest.approx(5)


@pytest.mark.parametrize("glitch", [{110: 0}, dict.fromkeys(range(110, 131), 210_000)])
def test_a_counter_that_jumps_is_not_measured(glitch):
    readings = each_second(lambda time: glitch.get(time, 150_000 + 50 * time))
    with pytest.raises(NotMeasured, match="jumped"):
        TimeSeries.of_counter(readings, 1, 262_143, fastest=3000).mean(WINDOW)
