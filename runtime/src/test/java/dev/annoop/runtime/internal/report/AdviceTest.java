package dev.annoop.runtime.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviceTest {
  @ParameterizedTest
  @CsvSource({"1, 7, 4, 4, true", "1, 7, 60, 4, false", "1, 7, 4, 60, false", "40, 7, 4, 4, false"})
  void onlyTheTimeBeforeTheFirstRecordsIsStartUp(
      int plan, int start, int map, int reduce, boolean expected) {
    List<Timeline.Phase> phases =
        List.of(
            lasting("plan", plan),
            lasting("start", start),
            lasting("map", map),
            lasting("reduce", reduce));
    assertThat(Advice.isMostlyStartUp(phases, 1000L * (plan + start + map + reduce)))
        .isEqualTo(expected);
  }

  private static Timeline.Phase lasting(String name, int seconds) {
    return new Timeline.Phase(name, 0, 1000L * seconds);
  }
}
