package dev.annoop.processor.writer;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.TypeSpec;
import dev.annoop.processor.diagnostics.Place;
import dev.annoop.processor.diagnostics.Problem;
import dev.annoop.processor.model.AggregateModel;
import dev.annoop.processor.model.FieldModel;
import dev.annoop.processor.model.JobModel;
import dev.annoop.processor.model.Member;
import dev.annoop.processor.model.RowModel;
import dev.annoop.processor.model.WorkflowModel;
import dev.annoop.processor.types.TypeFacts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.annotation.processing.Messager;
import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;

/** Writes the classes that each model needs, and reports those whose names are taken. */
public final class JobWriter {
  private final SourceFiles files;
  private final Elements elements;
  private final Messager messager;
  private final Set<String> drivers = new TreeSet<>();
  private final Map<ClassName, ClassName> rows = new HashMap<>();
  private final Set<ClassName> accessClasses = new HashSet<>();

  public JobWriter(ProcessingEnvironment environment) {
    this.files = new SourceFiles(environment);
    this.elements = environment.getElementUtils();
    this.messager = environment.getMessager();
  }

  public void write(JobModel job) throws IOException {
    AggregateModel aggregate = job.aggregate().orElse(null);
    if ((aggregate != null
            && !write(aggregate.generated(), AggregatorWriter.aggregator(aggregate), job.sources()))
        || !write(job.driver(), DriverWriter.driver(job, elements), job.sources())) {
      return;
    }
    if (job.standsAlone()) {
      drivers.add(job.driver().canonicalName());
    }
    List<Member> members = new ArrayList<>();
    job.fields().forEach(field -> members.add(field.member()));
    job.sideOutputs().forEach(output -> members.add(output.member()));
    members.addAll(job.configurers());
    writeAccess(members, job.sources());
  }

  public void write(WorkflowModel workflow) throws IOException {
    List<TypeElement> sources = List.of(workflow.type());
    if (write(workflow.driver(), DriverWriter.driver(workflow, elements), sources)) {
      drivers.add(workflow.driver().canonicalName());
      writeAccess(workflow.fields().stream().map(FieldModel::member).toList(), sources);
    }
  }

  /**
   * Writes a row's codec, unless its jar has brought one or the runtime is not on the class path.
   */
  public void write(RowModel row) throws IOException {
    ClassName first = rows.putIfAbsent(row.generated(), ClassName.get(row.type()));
    if (first != null && !first.equals(ClassName.get(row.type()))) {
      String fault = "its generated class would have the name of " + first + "'s. Rename one";
      Problem.BAD_ROW
          .at(Place.of(row.type()), TypeFacts.shortName(row.type()), fault)
          .report(messager);
    } else if (first == null
        && !(row.compiled() && exists(row.generated()))
        && exists(RowWriter.ROW_CODEC)) {
      write(row.generated(), RowWriter.codec(row), List.of(row.type()));
    }
  }

  private boolean write(ClassName name, TypeSpec type, List<TypeElement> sources)
      throws IOException {
    boolean written = files.write(name, type, sources);
    if (!written) {
      Problem.DRIVER_EXISTS.at(Place.of(sources.get(0)), name.canonicalName()).report(messager);
    }
    return written;
  }

  private void writeAccess(List<Member> members, List<TypeElement> sources) throws IOException {
    for (Member member : members) {
      ClassName name = AccessWriter.name(member.declaringType());
      if (!member.direct()
          && accessClasses.add(name)
          && !write(name, AccessWriter.access(member.declaringType()), sources)) {
        return;
      }
    }
  }

  private boolean exists(ClassName name) {
    return elements.getTypeElement(name.canonicalName()) != null;
  }

  /** The drivers written so far that run outside a workflow. */
  public Stream<String> drivers() {
    return drivers.stream();
  }
}
