import hudson.*;
import hudson.model.*;
import hudson.util.FormValidation;
import java.io.IOException;
import org.kohsuke.stapler.*;

class Jenkins {
    private String tool;

    @DataBoundSetter
    public void setTool(String tool) {
        this.tool = Util.fixEmptyAndTrim(tool);
    }

    public void performBad78() throws IOException {
        Runtime.getRuntime().exec(new String[] {"sh", "-c", tool + " --version"});
    }

    String parameterBad22(FilePath workspace, StringParameterValue name) throws Exception {
        return workspace.child(name.getValue()).readToString();
    }

    String parameterOk(FilePath workspace, StringParameterValue given) throws Exception {
        String name = given.getValue();
        return workspace.isDescendant(name) ? workspace.child(name).readToString() : "";
    }

    void launchBad78(Launcher launcher, StringParameterValue target) throws Exception {
        launcher.launch().quiet(true).cmdAsSingleString("make " + target.getValue()).join();
    }

    FormValidation doCheckBad79(@QueryParameter String value) {
        return FormValidation.errorWithMarkup("<b>" + value + "</b> is taken");
    }

    FormValidation doCheckOk(@QueryParameter String value) {
        return FormValidation.errorWithMarkup("<b>" + Util.escape(value) + "</b> is taken");
    }
}
