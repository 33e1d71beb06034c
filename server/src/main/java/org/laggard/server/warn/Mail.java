package org.laggard.server.warn;

import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.laggard.schemas.UserError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plain text through a site's relay, to the user's name at the sender's domain. */
public final class Mail implements Channel {
  private static final Logger LOG = LoggerFactory.getLogger(Mail.class);
  private static final Pattern RELAY = Pattern.compile("([\\w.-]+|\\[[\\w:]+])(?::(\\d{1,5}))?");
  private static final String PATIENCE_MILLIS = "30000";

  private final Session session;
  private final String from;

  public Mail(String relay, String from) {
    Matcher address = RELAY.matcher(relay);
    if (!address.matches()) {
      throw UserError.usage("--smtp takes a host, perhaps with a port, and not '" + relay + "'.");
    }
    if (!from.matches("[\\w.+-]+@[\\w.-]+")) {
      throw UserError.usage(
          "--mail-from takes an address such as hpc@example.org, and not '" + from + "'.");
    }
    var settings = new Properties();
    settings.setProperty("mail.smtp.host", address.group(1));
    settings.setProperty("mail.smtp.port", Objects.requireNonNullElse(address.group(2), "25"));
    settings.setProperty("mail.from", from);
    // As between mail servers: TLS where it is offered, with any certificate. No password is sent.
    settings.setProperty("mail.smtp.starttls.enable", "true");
    settings.setProperty("mail.smtp.ssl.trust", "*");
    settings.setProperty("mail.smtp.ssl.checkserveridentity", "false");
    settings.setProperty("mail.smtp.connectiontimeout", PATIENCE_MILLIS);
    settings.setProperty("mail.smtp.timeout", PATIENCE_MILLIS);
    this.session = Session.getInstance(settings);
    this.from = from;
  }

  @Override
  public String name() {
    return "mail";
  }

  @Override
  public void send(Warning warning) throws IOException {
    // A bare uid is nobody's address.
    if (!warning.user().matches("(?!\\d+$)[\\w.-]+(@[\\w.-]+)?")) {
      return;
    }
    String to =
        warning.user().contains("@")
            ? warning.user()
            : warning.user() + from.substring(from.indexOf('@'));
    try {
      var message = new MimeMessage(session);
      message.setFrom(from);
      message.setRecipients(Message.RecipientType.TO, to);
      message.setHeader("Auto-Submitted", "auto-generated");
      message.setSubject(warning.subject(), "UTF-8");
      message.setText(warning.message(), "UTF-8");
      Transport.send(message);
    } catch (MessagingException e) {
      boolean forGood =
          e instanceof AddressException
              || (e instanceof SendFailedException refused
                  && refused.getInvalidAddresses() != null
                  && refused.getInvalidAddresses().length > 0);
      if (!forGood) {
        throw new IOException(e);
      }
      LOG.warn("The mail relay refuses {}: {}.", to, UserError.causeOf(e));
    }
  }
}
