/** Questions about the compiler's types and annotations, with no knowledge of jobs. */
package dev.annoop.processor.types;
