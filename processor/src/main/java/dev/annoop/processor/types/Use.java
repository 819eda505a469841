package dev.annoop.processor.types;

import dev.annoop.Dialect;
import dev.annoop.RowFormat;
import dev.annoop.processor.diagnostics.Place;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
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
  private static final String CACHE_FILE = "CacheFile";
  public static final String CONFIGURE = "Configure";

  public static final String PARTITION_BY = "PartitionBy";
  public static final String MERGE_BY = "MergeBy";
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
      List.of(
          TOTAL_ORDER,
          OUTPUT_DELIMITER,
          OUTPUT_ROWS,
          SORT_VALUES,
          PARTITION_BY,
          MERGE_BY,
          AGGREGATE);

  /** Those that fill a field of a mapper or a reducer. */
  public static final List<String> ON_FIELDS = List.of(PARAM, CACHE_FILE, SIDE_OUTPUT);

  private static final Pattern OURS = Pattern.compile("dev\\.annoop\\.(aggregate\\.)?\\w+");

  private static Stream<Use> ours(Element element) {
    return element.getAnnotationMirrors().stream()
        .filter(mirror -> OURS.matcher(qualifiedName(mirror)).matches())
        .map(mirror -> new Use(element, mirror, null));
  }

  private static String qualifiedName(AnnotationMirror mirror) {
    return TypeFacts.name((TypeElement) mirror.getAnnotationType().asElement());
  }

  /** The element's annotations that belong to jobs, and not to rows. */
  public static Stream<Use> all(Element element) {
    return ours(element).filter(use -> !use.name().equals(ROW) && !ON_COLUMNS.contains(use.name()));
  }

  /** The same for a class together with its fields and methods. */
  public static Stream<Use> allWithin(TypeElement type) {
    return Stream.concat(
            Stream.of(type),
            type.getEnclosedElements().stream().filter(member -> !(member instanceof TypeElement)))
        .flatMap(Use::all);
  }

  public static Optional<Use> on(Element element, String name) {
    return ours(element).filter(use -> use.name().equals(name)).findFirst();
  }

  public static List<Use> on(Element element, List<String> names) {
    return names.stream().flatMap(name -> on(element, name).stream()).toList();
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

  /** A string attribute, unless it is absent or "". */
  public Optional<String> text(String attribute) {
    return string(attribute).filter(text -> !text.isEmpty());
  }

  /** The format that {@code @InputRows} or {@code @OutputRows} names. */
  public RowFormat format() {
    VariableElement constant =
        value("value", VariableElement.class)
            .orElseThrow(() -> new Unresolved("the value of value"));
    return RowFormat.valueOf(constant.getSimpleName().toString());
  }

  public Optional<Dialect> dialect() {
    return constants("dialect").stream().findFirst().map(Dialect::valueOf);
  }

  public Optional<String> nulls() {
    return strings("nulls").stream().findFirst();
  }

  public boolean isTrue(String attribute) {
    return flag(attribute).orElse(false);
  }

  public Optional<Boolean> flag(String attribute) {
    return value(attribute, Boolean.class);
  }

  /** A number, unless it is absent or -1, which stands for "automatic". */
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

  /** The attributes whose values differ from their defaults, in a form that can be compared. */
  public Map<String, Object> changed() {
    Map<String, Object> changed = new TreeMap<>();
    mirror
        .getElementValues()
        .forEach(
            (attribute, value) -> {
              AnnotationValue usual = attribute.getDefaultValue();
              if (usual == null || !comparable(value).equals(comparable(usual))) {
                changed.put(attribute.getSimpleName().toString(), comparable(value));
              }
            });
    return changed;
  }

  private static Object comparable(AnnotationValue value) {
    Object plain = plain(value);
    return plain instanceof TypeMirror || plain instanceof Element ? plain.toString() : plain;
  }

  private <T> Optional<T> value(String attribute, Class<T> type) {
    Optional<Object> value = written(attribute).map(Use::plain);
    if (!value.stream().allMatch(type::isInstance)) {
      throw new Unresolved("the value of " + attribute);
    }
    return value.map(type::cast);
  }

  private Optional<AnnotationValue> written(String attribute) {
    return mirror.getElementValues().entrySet().stream()
        .filter(entry -> entry.getKey().getSimpleName().contentEquals(attribute))
        .<AnnotationValue>map(Map.Entry::getValue)
        .findFirst();
  }

  private static Object plain(AnnotationValue value) {
    Object plain = value.getValue();
    // javac gives an unresolved class or constant as this text, but without a real string's quotes.
    if (plain == null || (plain.equals("<error>") && !value.toString().startsWith("\""))) {
      throw new Unresolved("a class or constant in its annotations");
    }
    return plain instanceof List<?> list
        ? list.stream().map(item -> plain((AnnotationValue) item)).toList()
        : plain;
  }
}
