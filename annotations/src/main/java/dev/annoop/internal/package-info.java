/** Internal: the rules that the processor and the runtime must apply alike. */
package dev.annoop.internal;
