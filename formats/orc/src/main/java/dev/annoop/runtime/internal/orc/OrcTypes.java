package dev.annoop.runtime.internal.orc;

import dev.annoop.runtime.internal.spi.row.DataType;
import dev.annoop.runtime.internal.spi.row.Kind;
import org.apache.orc.TypeDescription;

/** ORC's types for a row's fields. */
final class OrcTypes {
  private OrcTypes() {}

  /** Enums, UUIDs and times of day are text, since ORC has no such types. */
  static TypeDescription of(DataType type, InstantType instants) {
    switch (type.isDecimalAsText() ? Kind.STRING : type.kind) {
      case BOOLEAN:
        return TypeDescription.createBoolean();
      case BYTE:
        return TypeDescription.createByte();
      case SHORT:
        return TypeDescription.createShort();
      case INT:
        return TypeDescription.createInt();
      case LONG:
        return TypeDescription.createLong();
      case FLOAT:
        return TypeDescription.createFloat();
      case DOUBLE:
        return TypeDescription.createDouble();
      case BYTES:
        return TypeDescription.createBinary();
      case DECIMAL:
        return TypeDescription.createDecimal()
            .withScale(type.column.scale())
            .withPrecision(type.precision());
      case DATE:
        return TypeDescription.createDate();
      case DATE_TIME:
        return TypeDescription.createTimestamp();
      case INSTANT:
        return instants.create();
      case LIST:
        return TypeDescription.createList(of(type.element(), instants));
      case MAP:
        return TypeDescription.createMap(
            TypeDescription.createString(), of(type.element(), instants));
      case ROW:
        TypeDescription struct = TypeDescription.createStruct();
        type.fields.forEach(field -> struct.addField(field.name, of(field.type, instants)));
        return struct;
      default:
        return TypeDescription.createString();
    }
  }
}
