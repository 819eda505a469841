package dev.annoop.processor.types;

import dev.annoop.processor.diagnostics.Place;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/**
 * One use of an Annoop annotation. Absent attributes are empty: their defaults live in the runtime.
 *
 * @param elsewhere where to report, if the annotated element is not being compiled
 */
public record Use(Element element, AnnotationMirror mirror, @Nullable Place elsewhere) {
  public static final String MAP_REDUCE_JOB = "MapReduceJob";
  public static final String COMBINE_SMALL_FILES = "CombineSmallFiles";
  public static final String WHOLE_FILE = "WholeFile";
  public static final String INPUT_FILES = "InputFiles";
  public static final String TOTAL_ORDER = "TotalOrder";
  public static final String OUTPUT_DELIMITER = "OutputDelimiter";
  public static final String INPUT_ROWS = "InputRows";
  public static final String OUTPUT_ROWS = "OutputRows";
  public static final String SORT_VALUES = "SortValues";
  public static final String ROW = "Row";
  public static final String COLUMN = "Column";
  public static final String DESCENDING = "Descending";
  public static final String PARAM = "Param";
  public static final String CACHE_FILE = "CacheFile";
  public static final String CONFIGURE = "Configure";

  public static final String PARTITION_BY = "PartitionBy";
  public static final String SIDE_OUTPUT = "SideOutput";
  public static final String STEP = "Step";
  public static final String WORKFLOW = "Workflow";
  public static final String AGGREGATE = "Aggregate";

  /** Those that make a field of an aggregate's result. */
  public static final List<String> AGGREGATES =
      List.of("Count", "Sum", "Min", "Max", "Mean", "CountDistinct");

  /** Those that sit on the fields of rows. */
  public static final List<String> ON_COLUMNS =
      Stream.concat(Stream.of(COLUMN, DESCENDING), AGGREGATES.stream()).toList();

  /** The annotations that each of several mappers may have for itself. */
  public static final List<String> ON_INPUTS =
      List.of(COMBINE_SMALL_FILES, WHOLE_FILE, INPUT_FILES, INPUT_ROWS, STEP);

  /** The others that may sit on a job's mapper, reducer or own class. */
  public static final List<String> ON_JOBS =
      List.of(TOTAL_ORDER, OUTPUT_DELIMITER, OUTPUT_ROWS, SORT_VALUES, PARTITION_BY, AGGREGATE);

  /** Those that fill a field of a mapper or a reducer. */
  public static final List<String> ON_FIELDS = List.of(PARAM, CACHE_FILE, SIDE_OUTPUT);

  /** Those that belong to jobs, and not to rows. */
  public static Stream<Use> all(Element element) {
    return ours(element).filter(use -> !use.name().equals(ROW) && !ON_COLUMNS.contains(use.name()));
  }

  private static Stream<Use> ours(Element element) {
    return element.getAnnotationMirrors().stream()
        .map(mirror -> new Use(element, mirror, null))
        .filter(
            use ->
                TypeFacts.name((TypeElement) use.mirror.getAnnotationType().asElement())
                    .equals(
                        (use.name().equals(AGGREGATE) || AGGREGATES.contains(use.name())
                                ? "dev.annoop.aggregate."
                                : "dev.annoop.")
                            + use.name()));
  }

  public static Optional<Use> on(Element element, String name) {
    return ours(element).filter(use -> use.name().equals(name)).findFirst();
  }

  public String name() {
    return mirror.getAnnotationType().asElement().getSimpleName().toString();
  }

  public Use reportedAt(Place place) {
    return new Use(element, mirror, place);
  }

  public Place place() {
    return elsewhere != null ? elsewhere : new Place(element, mirror, null);
  }

  public Place place(String attribute) {
    return elsewhere != null
        ? elsewhere
        : new Place(element, mirror, written(attribute).orElse(null));
  }

  public boolean isWritten(String attribute) {
    return written(attribute).isPresent();
  }

  public Optional<String> string(String attribute) {
    return value(attribute, String.class);
  }

  /** The name of an enum constant that must be given. */
  public String constant(String attribute) {
    return value(attribute, VariableElement.class)
        .orElseThrow(() -> new Unresolved("the value of " + attribute))
        .getSimpleName()
        .toString();
  }

  public Optional<Boolean> flag(String attribute) {
    return value(attribute, Boolean.class);
  }

  /** Empty also for -1, the attributes' own way to say "automatic". */
  public Optional<Integer> count(String attribute) {
    return value(attribute, Integer.class).filter(count -> count != -1);
  }

  public Optional<TypeMirror> type(String attribute) {
    return value(attribute, TypeMirror.class)
        .map(Unresolved::check)
        .filter(type -> type.getKind() != TypeKind.VOID);
  }

  public List<TypeMirror> types(String attribute) {
    return items(attribute).map(item -> Unresolved.check((TypeMirror) item)).toList();
  }

  /** The names of enum constants. */
  public List<String> constants(String attribute) {
    return items(attribute).map(item -> ((Element) item).getSimpleName().toString()).toList();
  }

  public List<String> strings(String attribute) {
    return items(attribute).map(Object::toString).toList();
  }

  private Stream<?> items(String attribute) {
    return written(attribute).map(Use::plain).stream()
        .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value));
  }

  /** The attributes that are written with a value other than their default. */
  public Map<String, Object> changed() {
    Map<String, Object> changed = new TreeMap<>();
    mirror
        .getElementValues()
        .forEach(
            (attribute, value) -> {
              AnnotationValue usual = attribute.getDefaultValue();
              if (usual == null || !plain(value).equals(plain(usual))) {
                changed.put(attribute.getSimpleName().toString(), plain(value));
              }
            });
    return changed;
  }

  /** All attributes, with their defaults, in a form that can be compared. */
  public Map<String, Object> meaning(Elements elements) {
    Map<String, Object> meaning = new TreeMap<>();
    elements
        .getElementValuesWithDefaults(mirror)
        .forEach(
            (attribute, value) -> {
              Object plain = plain(value);
              meaning.put(
                  attribute.getSimpleName().toString(),
                  plain instanceof TypeMirror || plain instanceof Element
                      ? plain.toString()
                      : plain);
            });
    return meaning;
  }

  private <T> Optional<T> value(String attribute, Class<T> type) {
    return written(attribute)
        .map(Use::plain)
        .map(
            value -> {
              if (!type.isInstance(value)) {
                throw new Unresolved("the value of " + attribute);
              }
              return type.cast(value);
            });
  }

  private Optional<AnnotationValue> written(String attribute) {
    return mirror.getElementValues().entrySet().stream()
        .filter(entry -> entry.getKey().getSimpleName().contentEquals(attribute))
        .<AnnotationValue>map(Map.Entry::getValue)
        .findFirst();
  }

  private static Object plain(AnnotationValue value) {
    Object plain = value.getValue();
    // An unresolved class or constant. A real string's source form has quotes.
    if (plain == null || (plain.equals("<error>") && !value.toString().startsWith("\""))) {
      throw new Unresolved("a class or constant in its annotations");
    }
    return plain instanceof List<?> list
        ? list.stream().map(item -> plain((AnnotationValue) item)).toList()
        : plain;
  }
}
