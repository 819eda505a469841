package dev.annoop.processor.analysis;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Turns a job's classes and annotation values into settings, and checks each value on the way. */
final class SettingsReader {
  private static final long LARGEST_WHOLE_FILE = 2047L << 20;

  private final JobContext context;
  private final List<Setting> settings = new ArrayList<>();

  private SettingsReader(JobContext context) {
    this.context = context;
  }

  static List<Setting> read(JobContext context, TypeFlow flow) {
    SettingsReader reader = new SettingsReader(context);
    context.job.job().ifPresent(reader::identity);
    reader.classes(flow);
    context.job.job().ifPresent(job -> reader.count(job, "reducers", 0, 100_000));
    context.annotation(Use.INPUT_FILES).ifPresent(reader::inputFiles);
    context
        .annotation(Use.WHOLE_FILE)
        .ifPresent(use -> reader.wholeFile(use, flow.wholeFile().orElseThrow()));
    context.annotation(Use.COMBINE_SMALL_FILES).ifPresent(reader::combineSmallFiles);
    context.annotation(Use.TOTAL_ORDER).ifPresent(reader::totalOrder);
    context.annotation(Use.OUTPUT_DELIMITER).ifPresent(reader::outputDelimiter);
    return reader.settings;
  }

  private void identity(Use job) {
    if (!context.job.name().matches("[^-\\s]\\S*")) {
      context.report(Problem.BAD_NAME, job.place("name"), context.job.name());
    }
    text(job, "description").ifPresent(text -> add("description", text));
  }

  private void classes(TypeFlow flow) {
    context
        .job
        .parts()
        .forEach(
            (role, part) -> {
              ClassName type = ClassName.get(part.type());
              if (role == Role.MAPPER || role == Role.REDUCER) {
                Pair emits = role == Role.MAPPER ? flow.mapOutput() : flow.output();
                add(
                    role.attribute,
                    type,
                    emits.erased(0, context.facts),
                    emits.erased(1, context.facts));
              } else {
                add(role.attribute, type);
              }
            });
  }

  private void inputFiles(Use use) {
    for (String attribute : List.of("include", "exclude")) {
      List<String> globs = use.strings(attribute);
      globs.forEach(
          glob ->
              Syntax.globFault(glob)
                  .ifPresent(
                      fault ->
                          context.report(Problem.BAD_GLOB, use.place(attribute), glob, fault)));
      if (!globs.isEmpty()) {
        settings.add(new Setting(attribute, globs));
      }
    }
    text(use, "regex")
        .ifPresent(
            regex -> {
              Syntax.regexFault(regex)
                  .ifPresent(
                      fault -> context.report(Problem.BAD_REGEX, use.place("regex"), regex, fault));
              add("regex", regex);
            });
    use.type("filter")
        .flatMap(
            type ->
                JobFinder.part(
                    type, Role.FILTER, use.place("filter"), context.facts, context.findings))
        .ifPresent(
            filter -> {
              ClassChecks.checkUsable(context, filter);
              add("filter", ClassName.get(filter.type()));
            });
    flag(use, "recursive");
    use.string("charset")
        .ifPresent(
            charset -> {
              if (!Syntax.isCharset(charset)) {
                context.report(Problem.BAD_CHARSET, use.place("charset"), charset);
              }
              add("charset", charset);
            });
  }

  private void wholeFile(Use use, Pair record) {
    add("wholeFile", record.erased(0, context.facts), record.erased(1, context.facts));
    use.string("maxFileSize")
        .ifPresent(size -> size(use, "maxFileSize", size, LARGEST_WHOLE_FILE, "2047m"));
  }

  private void combineSmallFiles(Use use) {
    add("combineSmallFiles");
    text(use, "maxSplitSize")
        .ifPresent(size -> size(use, "maxSplitSize", size, Long.MAX_VALUE, "8388607t"));
    flag(use, "mapperPerFile");
  }

  private void totalOrder(Use use) {
    add("totalOrder");
    count(use, "samples", 1, 1_000_000);
    if (use.flag("descending").orElse(false)) {
      add("descending");
    }
  }

  private void outputDelimiter(Use use) {
    mark(use, "value", "delimiter");
    mark(use, "lineEnd", "lineEnd");
    flag(use, "quote");
    if (!use.strings("header").isEmpty()) {
      settings.add(new Setting("header", use.strings("header")));
    }
  }

  private void mark(Use use, String attribute, String method) {
    use.string(attribute)
        .ifPresent(
            mark -> {
              if (mark.isEmpty()) {
                context.report(
                    Problem.BAD_DELIMITER,
                    use.place(attribute),
                    method,
                    "is empty. Give at least one character");
              } else if (mark.startsWith("\"") && use.flag("quote").orElse(true)) {
                context.report(
                    Problem.BAD_DELIMITER,
                    use.place(attribute),
                    method,
                    "starts with a quote, as a quoted field does. Change it, or set quote = false");
              }
              add(method, mark);
            });
  }

  private void size(Use use, String attribute, String size, long most, String mostShown) {
    if (!Syntax.isSize(size, most)) {
      context.report(Problem.BAD_SIZE, use.place(attribute), size, mostShown);
    }
    add(attribute, size);
  }

  private void count(Use use, String attribute, int least, int most) {
    use.count(attribute)
        .ifPresent(
            count -> {
              if (count < least || count > most) {
                context.report(
                    Problem.BAD_COUNT,
                    use.place(attribute),
                    attribute,
                    count,
                    String.format(Locale.ROOT, "%d to %,d", least, most));
              }
              add(attribute, count);
            });
  }

  private void flag(Use use, String attribute) {
    use.flag(attribute).ifPresent(value -> add(attribute, value));
  }

  private static Optional<String> text(Use use, String attribute) {
    return use.string(attribute).filter(text -> !text.isEmpty());
  }

  private void add(String method, Object... arguments) {
    settings.add(Setting.of(method, arguments));
  }
}
