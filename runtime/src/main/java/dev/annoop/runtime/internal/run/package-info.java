/** Brings a planned job from sampling to its published output. */
package dev.annoop.runtime.internal.run;
