extends GutTest
## The tests' own helper for the largest and smallest measure.

const Extremes = preload("res://tests/fixtures/extremes.gd")


func test_it_finds_both_ends():
	assert_eq([Extremes.smallest([2, -1.5, 0.5]), Extremes.largest([0.5, 2, -1.5])], [-1.5, 2.0])


func test_a_nan_is_an_error():
	Extremes.largest([1.0, NAN, 2.0])
	assert_push_error("a measure is NaN")
	Extremes.smallest([1.0, NAN])
	assert_push_error("a measure is NaN")
