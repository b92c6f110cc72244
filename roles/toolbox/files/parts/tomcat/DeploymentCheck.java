package layercost;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.catalina.Container;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.LifecycleEvent;
import org.apache.catalina.LifecycleListener;
import org.apache.catalina.Server;
import org.apache.catalina.Service;

/** Creates the file `deployed`, or ends Tomcat, which would otherwise go on without its application or its port. */
public final class DeploymentCheck implements LifecycleListener {
    @Override
    public void lifecycleEvent(LifecycleEvent event) {
        if (!Lifecycle.AFTER_START_EVENT.equals(event.getType())) {
            return;
        }
        Service service = ((Server) event.getLifecycle()).findServices()[0];
        Container[] applications = service.getContainer().findChild("localhost").findChildren();
        require(applications.length == 1 && applications[0].getState().isAvailable(), "The application failed to deploy.");
        require(service.findConnectors()[0].getState().isAvailable(), "Tomcat cannot listen on its port.");
        try {
            Files.createFile(Path.of("deployed"));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            System.err.println(otherwise);
            Runtime.getRuntime().halt(1);
        }
    }
}
