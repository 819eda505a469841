/** The annotation processor that generates drivers. Nothing here is for use from other code. */
package dev.annoop.processor;
