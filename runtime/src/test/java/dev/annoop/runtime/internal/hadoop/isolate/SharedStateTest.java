package dev.annoop.runtime.internal.hadoop.isolate;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks share a job's classes only if those can keep nothing in static fields. */
class SharedStateTest {
  @TempDir Path dir;

  /** Each source is compiled by itself, since a nested class would lead to this whole test. */
  private boolean needsCopies(String members, String setting) throws Exception {
    Files.writeString(
        dir.resolve("Job.java"),
        "class Job { "
            + members
            + " } class Counting { static int uses; } class Pure { static int one() { return 1; }"
            + " }");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    dir + "/Job.java"))
        .isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {dir.toUri().toURL()}, getClass().getClassLoader())) {
      Configuration conf = new Configuration();
      conf.setClassLoader(loader);
      conf.set("setting", setting);
      return IsolatingLoader.isNeededFor(List.of(loader.loadClass("Job")), conf);
    }
  }

  @Test
  void constantsEnumsRecordsAndLambdasKeepNothing() throws Exception {
    assertThat(
            needsCopies(
                """
                static final java.math.BigDecimal ONE = java.math.BigDecimal.ONE;
                enum Size { SMALL, LARGE }
                record Pair(int[][] counts, Size size) {}
                Object pick(Size size) {
                  java.util.function.IntSupplier one = () -> Pure.one();
                  return switch (size) { case SMALL -> new long[1][1]; case LARGE -> "n" + one.getAsInt(); };
                }
                """,
                "Pure, /data/Hits"))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "static int count;",
        "void start(Runnable work) { new Thread(work).start(); }",
        "long count(java.util.List<?> all) { return all.parallelStream().count(); }",
        "static final org.apache.hadoop.io.Text WORD = new org.apache.hadoop.io.Text();",
        "static final int[] COUNTS = {0};",
        "enum Single { ONE; int count; }",
        "Runnable use = () -> Counting.uses++;",
        "Object find(String name) throws Exception { return Class.forName(name); }",
        "Object find(org.apache.hadoop.conf.Configuration conf) { return conf.getInstances(\"k\","
            + " Object.class); }",
        "Object find() { return java.util.ServiceLoader.load(Runnable.class); }",
        "Object open() throws Exception { return java.sql.DriverManager.getConnection(\"\"); }"
      })
  void anythingElseMay(String members) throws Exception {
    assertThat(needsCopies(members, "")).isTrue();
  }

  @Test
  void aClassThatOnlyASettingNamesCounts() throws Exception {
    assertThat(needsCopies("", "Pure,Counting")).isTrue();
  }
}
