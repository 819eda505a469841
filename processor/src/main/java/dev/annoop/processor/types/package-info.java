/** Questions about the compiler's types and annotations, and the roles that classes can play. */
package dev.annoop.processor.types;
