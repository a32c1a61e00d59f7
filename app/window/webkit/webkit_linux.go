//go:build desktop || dev

// Package webkit does to Wails' GTK window what Wails has no call for.
package webkit

/*
#cgo pkg-config: gtk+-3.0 webkit2gtk-4.1
#include <webkit2/webkit2.h>

static gboolean decide(WebKitWebView *view, WebKitPolicyDecision *decision, WebKitPolicyDecisionType type, gpointer unused) {
	if (type == WEBKIT_POLICY_DECISION_TYPE_RESPONSE) return FALSE;
	WebKitNavigationAction *action = webkit_navigation_policy_decision_get_navigation_action(WEBKIT_NAVIGATION_POLICY_DECISION(decision));
	const char *uri = webkit_uri_request_get_uri(webkit_navigation_action_get_request(action));
	if (g_str_has_prefix(uri, "wails://")) return FALSE;

	gboolean web = g_str_has_prefix(uri, "https://") || g_str_has_prefix(uri, "http://");
	if (web && webkit_navigation_action_get_navigation_type(action) == WEBKIT_NAVIGATION_TYPE_LINK_CLICKED) {
		g_app_info_launch_default_for_uri_async(uri, NULL, NULL, NULL, NULL);
	}
	webkit_policy_decision_ignore(decision);
	return TRUE;
}

static void confine(GtkWidget *widget, gpointer unused) {
	if (WEBKIT_IS_WEB_VIEW(widget)) g_signal_connect(widget, "decide-policy", G_CALLBACK(decide), NULL);
	else if (GTK_IS_CONTAINER(widget)) gtk_container_foreach(GTK_CONTAINER(widget), confine, NULL);
}

static void dismiss(GtkWidget *widget, gpointer unused) {
	if (GTK_IS_DIALOG(widget)) gtk_dialog_response(GTK_DIALOG(widget), GTK_RESPONSE_NONE);
}

static gboolean eachWindow(gpointer visit) {
	GList *windows = gtk_window_list_toplevels();
	g_list_foreach(windows, (GFunc)visit, NULL);
	g_list_free(windows);
	return G_SOURCE_REMOVE;
}

static void confineSoon(void) { g_idle_add(eachWindow, confine); }
static void dismissSoon(void) { g_idle_add(eachWindow, dismiss); }
*/
import "C"

// Confine keeps the window on its own pages, whatever is dropped on it or chosen
// from a link's menu. A web link that is followed opens in the browser.
func Confine() { C.confineSoon() }

// DismissDialogs closes any dialog, which would keep GTK's loop from ending.
func DismissDialogs() { C.dismissSoon() }
