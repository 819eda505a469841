/** Parameters and side files: options on the client, field values in tasks. */
package dev.annoop.runtime.fields;
