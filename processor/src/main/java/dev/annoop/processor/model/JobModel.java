package dev.annoop.processor.model;

import static java.util.Objects.requireNonNull;

import com.palantir.javapoet.ClassName;
import dev.annoop.processor.types.Use;
import java.util.List;
import java.util.Optional;
import javax.lang.model.element.TypeElement;

/**
 * A checked job: all that the writer needs.
 *
 * @param sources the classes that the driver is made from, first the one that made the job
 * @param output the records that the job writes, as the driver can name them
 * @param deprecated whether the driver names a deprecated class or member
 */
public record JobModel(
    ClassName driver,
    String name,
    List<TypeElement> sources,
    List<InputModel> inputs,
    RecordTypes output,
    List<Setting> settings,
    Optional<AggregateModel> aggregate,
    List<SideOutputModel> sideOutputs,
    List<FieldModel> fields,
    List<Member> configurers,
    List<RowModel> rows,
    boolean deprecated) {
  public boolean has(String setting) {
    return settings.stream().anyMatch(each -> each.method().equals(setting));
  }

  /** Whether it is meant to run outside a workflow. */
  public boolean standsAlone() {
    return Use.on(requireNonNull(sources.get(0).getEnclosingElement()), Use.WORKFLOW).isEmpty()
        && inputs.stream().noneMatch(InputModel::step);
  }
}
