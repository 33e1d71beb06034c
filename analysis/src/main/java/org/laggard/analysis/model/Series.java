package org.laggard.analysis.model;

import java.util.Locale;
import org.laggard.schemas.Completion;
import org.laggard.schemas.Locality;
import org.laggard.schemas.TransferKind;
import org.laggard.schemas.TransferTotal;
import org.laggard.schemas.Units;

/** Transfers that are alike, and so may be compared with each other. */
@SuppressWarnings("EnumOrdinal") // Avro enums only grow at their end.
public record Series(TransferKind kind, Completion completion, Locality locality, int sizeClass) {

  public static int pack(TransferTotal row) {
    return ((row.getSizeClass() & 0x7f) << 8)
        | (row.getKind().ordinal() << 4)
        | (row.getCompletion().ordinal() << 2)
        | row.getLocality().ordinal();
  }

  public static Series unpack(int packed) {
    return new Series(
        TransferKind.values()[(packed >> 4) & 0xf],
        Completion.values()[(packed >> 2) & 3],
        Locality.values()[packed & 3],
        packed >> 8);
  }

  public static int sizeClassOf(int packed) {
    return packed >> 8;
  }

  /** The name under which earlier runs are looked up. */
  public String measure() {
    return (kind + "/" + completion + "/" + locality + "/" + sizeClass).toLowerCase(Locale.ROOT);
  }

  /** "Receives of 131 kB to 262 kB between nodes". */
  public String inWords() {
    String what =
        switch (kind) {
          case SEND -> "Sends";
          case RECEIVE -> "Receives";
          case COLLECTIVE -> "Collectives";
          default -> "One-sided transfers";
        };
    String where =
        switch (locality) {
          case WITHIN_NODE -> " within a node";
          case BETWEEN_NODES -> " between nodes";
          case UNKNOWN -> "";
        };
    return what + " of " + sizes(sizeClass) + where;
  }

  public static String sizes(int sizeClass) {
    String least = Units.bytes((double) Units.minBytes(sizeClass));
    return sizeClass <= 1
        ? least
        : least + " to " + Units.bytes((double) Units.maxBytes(sizeClass));
  }
}
